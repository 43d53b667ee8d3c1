import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { Core } from './core';
import { describeError } from './protocol';

/** Starts the core in a worker thread. Its files lie beside the calling bundle. */
export function startCore(): Core {
  return new Core({
    compile: async () => new WebAssembly.Module(readFileSync(new URL('core.wasm', import.meta.url))),
    spawn(receive, fail) {
      const worker = new Worker(new URL('core-worker.cjs', import.meta.url), { execArgv: [] });
      worker.on('message', receive);
      worker.on('error', (error) => fail(describeError(error)));
      return {
        post: (message, transfer) => worker.postMessage(message, transfer),
        terminate: () => void worker.terminate(),
      };
    },
  });
}
