importScripts('load.js');
load('plain.wasm').then((wasm) => wasm.scale(Number(self.name)));
if (self.name === '1') new Worker('worker.js', { name: '2' });
