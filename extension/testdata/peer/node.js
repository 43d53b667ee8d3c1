// As much of Node as the package uses, in the devtools page and in its worker.
const port = (end) => ({ on: (_, listener) => (end.onmessage = ({ data }) => listener(data)), postMessage: (message) => end.postMessage(message) });
Object.assign(globalThis, {
  __filename: location.href,
  __dirname: "dist",
  module: {},
  process: { argv: [], on() {}, hrtime: () => [0, performance.now() * 1e6] },
  Buffer: { from: (text) => ({ toString: () => btoa(text) }) },
  require: (name) => ({
    url: { pathToFileURL: (url) => url },
    path: { join: (...parts) => parts.join("/") },
    fs: { promises: { readFile: (path) => fetch(path) } },
    worker_threads: { parentPort: port(globalThis), Worker: function () { return port(new Worker("node.js")); } },
  })[name],
});
if (globalThis.importScripts) {
  WebAssembly.compile = WebAssembly.compileStreaming; // Google's own extension streams its engine too.
  importScripts("dist/worker.js");
}
