import { readFileSync } from 'node:fs';
import { isMainThread, Worker } from 'node:worker_threads';

const module = new WebAssembly.Module(readFileSync(new URL('plain.wasm', import.meta.url)));
const wasm = new WebAssembly.Instance(module, { env: { callback: (n) => n } }).exports;
if (isMainThread) {
  console.log(wasm.scale(Number(process.argv[2])), process.env.GREETING);
  console.error('to stderr');
  new Worker(new URL(import.meta.url));
  process.exitCode = 3;
} else {
  wasm.scale(99);
}
