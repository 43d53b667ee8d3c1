// Packs the VS Code extension, with the version of the whole project.
//
//   node dap/vscode/package.mjs VSCE OUT.vsix
//
// VSCE is the path of the vsce program, which scripts/tools.sh installs.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const [vsce, out] = process.argv.slice(2).map((path) => resolve(path));
if (!vsce || !out) throw new Error('usage: package.mjs VSCE OUT.vsix');

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
/** @param {string} path */
const readJSON = (path) => JSON.parse(readFileSync(here(path), 'utf8'));

const stage = mkdtempSync(join(tmpdir(), 'wasmscope-vsix-'));
try {
  const files = {
    'README.md': 'README.md',
    LICENSE: '../../LICENSE',
    'icon.png': '../../extension/static/icon-128.png',
  };
  for (const [name, from] of Object.entries(files)) cpSync(here(from), join(stage, name));
  const manifest = { ...readJSON('manifest.json'), version: readJSON('../../manifest.json').version };
  writeFileSync(join(stage, 'package.json'), JSON.stringify(manifest, null, 2));
  writeFileSync(join(stage, '.vscodeignore'), '');
  await build({
    entryPoints: [here('extension.ts')],
    outfile: join(stage, 'extension.js'),
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
  });
  execFileSync(vsce, ['package', '--no-dependencies', '--allow-missing-repository', '--out', out], { cwd: stage });
} finally {
  rmSync(stage, { recursive: true });
}
