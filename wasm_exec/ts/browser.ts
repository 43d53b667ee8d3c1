import { Core } from './core';

/** Starts the core in a Worker. Its files lie beside the calling bundle. */
export function startCore(): Core {
  return new Core({
    async compile() {
      const response = await fetch(new URL('core.wasm', import.meta.url));
      if (!response.ok) throw new Error(`cannot load core.wasm: HTTP ${response.status}`);
      // Streaming needs this type, which not every static host sends.
      return WebAssembly.compileStreaming(
        new Response(response.body, { headers: { 'content-type': 'application/wasm' } }),
      );
    },
    spawn(receive, fail) {
      const worker = new Worker(new URL('core-worker.js', import.meta.url), { type: 'module', name: 'wasmscope' });
      worker.onmessage = (event) => receive(event.data);
      worker.onerror = (event) => fail(event.message ?? 'cannot load core-worker.js');
      return {
        post: (message, transfer = []) => worker.postMessage(message, transfer),
        terminate: () => worker.terminate(),
      };
    },
  });
}
