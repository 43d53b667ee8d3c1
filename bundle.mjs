// Builds the parts of wasmscope that run in a browser or in Node into dist/.
//
//   node bundle.mjs [--out DIR] [--no-core] [extension] [plugin] [web]
//
// With no target it builds all three. --no-core reuses the Go core of the previous build.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('.', import.meta.url));
const browserWorker = { entryPoints: { 'core-worker': 'wasm_exec/ts/browser-worker.ts' } };

/** Each core leaves out the other's face, by this build tag. */
const cores = { extension: 'nopage', page: 'noextension' };

/** @typedef {import('esbuild').BuildOptions} Options */
/** @type {Record<string, {core: keyof typeof cores, copy: Record<string, string>, options: Options, worker: Options}>} */
const targets = {
  extension: {
    core: 'extension',
    worker: browserWorker,
    copy: { 'extension/static': '.', 'manifest.json': 'manifest.json' },
    options: {
      entryPoints: {
        background: 'extension/ts/background.ts',
        devtools: 'extension/ts/devtools.ts',
        options: 'extension/ts/options.ts',
        sidebar: 'extension/ts/sidebar.ts',
      },
    },
  },
  plugin: {
    core: 'extension',
    copy: {},
    options: {
      entryPoints: { index: 'extension/ts/node-plugin.ts' },
      platform: 'node',
      outExtension: { '.js': '.mjs' },
    },
    // A worker thread starts sooner without Node's loader of ES modules.
    worker: {
      entryPoints: { 'core-worker': 'wasm_exec/ts/node-worker.ts' },
      platform: 'node',
      format: 'cjs',
      outExtension: { '.js': '.cjs' },
    },
  },
  web: {
    core: 'page',
    worker: browserWorker,
    copy: { 'web/static': '.', 'extension/static/icon.svg': 'icon.svg' },
    options: { entryPoints: { main: 'web/ts/main.ts' }, minify: true },
  },
};

const { values: flags, positionals } = parseArgs({
  options: { out: { type: 'string' }, 'no-core': { type: 'boolean' } },
  allowPositionals: true,
});
const out = resolve(flags.out ?? join(root, 'dist'));
const { version } = JSON.parse(readFileSync(join(root, 'manifest.json'), 'utf8'));

/** @param {string[]} args @param {Record<string, string>} variables */
function go(args, variables = {}) {
  const env = { ...process.env, ...variables };
  return execFileSync('go', args, { cwd: root, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

/** @param {keyof typeof cores} name */
function buildCore(name) {
  const file = join(out, `${name}-core.wasm`);
  const options = ['-trimpath', '-buildvcs=false', '-ldflags=-s -w', `-tags=${cores[name]}`];
  if (flags['no-core']) return file;
  const linked = join(out, `${name}-linked.wasm`);
  go(['build', ...options, '-o', linked, './wasm_exec'], { GOOS: 'js', GOARCH: 'wasm' });
  go(['run', './internal/postlink', linked, file]);
  return file;
}

/** @param {string} name */
async function bundle(name) {
  const target = targets[name];
  if (!target) throw new Error(`no target "${name}": choose from ${Object.keys(targets).join(', ')}`);
  const core = buildCore(target.core);
  const outdir = join(out, name);
  rmSync(outdir, { recursive: true, force: true });
  /** @type {Options} */
  const common = {
    absWorkingDir: root,
    outdir,
    bundle: true,
    format: 'esm',
    target: 'es2023',
    logLevel: 'warning',
    // The glue must come from the toolchain that compiled the core.
    alias: { 'go-wasm-exec': join(go(['env', 'GOROOT']), 'lib/wasm/wasm_exec.js') },
    define: { WASMSCOPE_VERSION: JSON.stringify(version) },
  };
  await Promise.all([target.options, target.worker].map((options) => build({ ...common, ...options })));
  cpSync(core, join(outdir, 'core.wasm'));
  for (const [from, to] of Object.entries(target.copy)) cpSync(join(root, from), join(outdir, to), { recursive: true });
}

try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(targets)) await bundle(name);
} catch (error) {
  console.error(`bundle: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
