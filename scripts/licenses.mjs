// Prints the licence of everything that a release bundles: Go, its modules, and npm packages.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function go(env, ...args) {
  return execFileSync('go', args, { env: { ...process.env, ...env }, encoding: 'utf8' }).trim();
}

const folders = new Map([[`Go ${go({}, 'env', 'GOVERSION')}`, go({}, 'env', 'GOROOT')]]);

const moduleOf = '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}';
for (const [GOOS, GOARCH, program] of [
  ['linux', 'amd64', './cmd/wasmscope'],
  ['darwin', 'arm64', './cmd/wasmscope'],
  ['windows', 'amd64', './cmd/wasmscope'],
  ['js', 'wasm', './wasm_exec'],
]) {
  for (const line of go({ GOOS, GOARCH }, 'list', '-deps', '-f', moduleOf, program).split('\n')) {
    if (line) folders.set(...line.split('\t'));
  }
}

const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
for (const [folder, { dev, version }] of Object.entries(packages)) {
  if (folder && !dev) folders.set(`${folder.split('node_modules/').at(-1)} ${version}`, folder);
}

for (const name of [...folders.keys()].sort()) {
  const folder = folders.get(name);
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file in ${folder}`);
  console.log(`${'='.repeat(80)}\n${name}\n${'='.repeat(80)}\n`);
  for (const file of files) console.log(readFileSync(join(folder, file), 'utf8'));
}
