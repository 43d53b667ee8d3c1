// Runs the counter under Node.
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const wasi = new WASI({ version: 'preview1', args: process.argv.slice(1) });
const bytes = readFileSync(new URL('counter.wasm', import.meta.url));
wasi.start((await WebAssembly.instantiate(bytes, wasi.getImportObject())).instance);
