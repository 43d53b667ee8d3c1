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
const browserWorker = { 'core-worker': 'wasm_exec/ts/browser-worker.ts' };

/** @type {Record<string, {copy: Record<string, string>, options: import('esbuild').BuildOptions}>} */
const targets = {
  extension: {
    copy: { 'extension/static': '.', 'manifest.json': 'manifest.json' },
    options: {
      entryPoints: {
        ...browserWorker,
        background: 'extension/ts/background.ts',
        devtools: 'extension/ts/devtools.ts',
        options: 'extension/ts/options.ts',
        sidebar: 'extension/ts/sidebar.ts',
      },
    },
  },
  plugin: {
    copy: {},
    options: {
      entryPoints: { index: 'extension/ts/node-plugin.ts', 'core-worker': 'wasm_exec/ts/node-worker.ts' },
      platform: 'node',
      outExtension: { '.js': '.mjs' },
    },
  },
  web: {
    copy: { 'web/static': '.', 'extension/static/icon.svg': 'icon.svg' },
    options: { entryPoints: { ...browserWorker, main: 'web/ts/main.ts' }, minify: true },
  },
};

const { values: flags, positionals } = parseArgs({
  options: { out: { type: 'string' }, 'no-core': { type: 'boolean' } },
  allowPositionals: true,
});
const out = resolve(flags.out ?? join(root, 'dist'));
const core = join(out, 'core.wasm');
const { version } = JSON.parse(readFileSync(join(root, 'manifest.json'), 'utf8'));

/** @param {string[]} args */
function go(...args) {
  const env = { ...process.env, GOOS: 'js', GOARCH: 'wasm' };
  return execFileSync('go', args, { cwd: root, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

/** @param {string} name */
async function bundle(name) {
  const target = targets[name];
  if (!target) throw new Error(`no target "${name}": choose from ${Object.keys(targets).join(', ')}`);
  const outdir = join(out, name);
  rmSync(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    outdir,
    bundle: true,
    format: 'esm',
    target: 'es2023',
    logLevel: 'warning',
    // The glue must come from the toolchain that compiled the core.
    alias: { 'go-wasm-exec': join(go('env', 'GOROOT'), 'lib/wasm/wasm_exec.js') },
    define: { WASMSCOPE_VERSION: JSON.stringify(version) },
    ...target.options,
  });
  cpSync(core, join(outdir, 'core.wasm'));
  for (const [from, to] of Object.entries(target.copy)) cpSync(join(root, from), join(outdir, to), { recursive: true });
}

try {
  if (!flags['no-core']) go('build', '-trimpath', '-buildvcs=false', '-ldflags=-s -w', '-o', core, './wasm_exec');
  await Promise.all((positionals.length > 0 ? positionals : Object.keys(targets)).map(bundle));
} catch (error) {
  console.error(`bundle: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
