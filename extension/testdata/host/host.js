// ?module=URL loads a module, &bytes compiles it from bytes, &start runs it at once, &animate in each
// frame, and &wasi gives it just enough imports to start.
// Each finished run adds its result to `results`, and `localStorage.loaded` says when the module was ready.
const query = new URLSearchParams(location.search);
const url = query.get("module");

const silent = { fd_prestat_get: () => 8, fd_write: () => 8 };
const imports = query.has("wasi") ? { wasi_snapshot_preview1: new Proxy(silent, { get: (own, name) => own[name] ?? (() => 0) }) } : {};

async function load() {
  if (url.endsWith(".mjs")) return (await (await import("./" + url)).default())._run;
  const { instance } = query.has("bytes")
    ? await WebAssembly.instantiate(await (await fetch(url)).arrayBuffer(), imports)
    : await WebAssembly.instantiateStreaming(fetch(url), imports);
  return instance.exports.run ?? instance.exports._start;
}

window.results = [];
window.runInWorker = (rounds) => {
  const worker = new Worker("worker.js");
  worker.onmessage = (event) => results.push(event.data);
  worker.postMessage({ url, rounds });
};
if (url) {
  const run = await load();
  localStorage.loaded = Date.now();
  if (query.has("start")) results.push(run(1));
  const animate = () => requestAnimationFrame(() => animate(results.push(run(1))));
  if (query.has("animate")) animate();
  window.run = (rounds) => void setTimeout(() => results.push(run(rounds)));
}
