importScripts('load.js');
addEventListener('message', (event) => {
  event.waitUntil(load('plain.wasm').then((wasm) => event.source.postMessage(wasm.scale(event.data) / 2)));
});
