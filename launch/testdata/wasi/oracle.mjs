// Runs a module under Node's own WASI: node oracle.mjs MODULE FOLDER ARGUMENT
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const [path, box, argument] = process.argv.slice(2);
const wasi = new WASI({ version: 'preview1', args: [path, argument], env: { WHO: 'wörld' }, preopens: { box } });
const { instance } = await WebAssembly.instantiate(readFileSync(path), wasi.getImportObject());
process.exitCode = wasi.start(instance);
