// ?module=URL loads a module, &bytes compiles it from bytes and &start runs it at once.
// Each finished run adds its result to `results`.
const query = new URLSearchParams(location.search);
window.results = [];
window.runInWorker = (rounds) => {
  const worker = new Worker("worker.js");
  worker.onmessage = (event) => results.push(event.data);
  worker.postMessage({ url: query.get("module"), rounds });
};

const url = query.get("module");
if (url) {
  const { instance } = url.endsWith(".mjs")
    ? { instance: { exports: { run: (await (await import("./" + url)).default())._run } } }
    : query.has("bytes")
      ? await WebAssembly.instantiate(await (await fetch(url)).arrayBuffer())
      : await WebAssembly.instantiateStreaming(fetch(url));
  if (query.has("start")) results.push(instance.exports.run(1));
  window.run = (rounds) => void setTimeout(() => results.push(instance.exports.run(rounds)));
}
