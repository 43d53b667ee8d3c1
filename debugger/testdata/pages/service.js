importScripts('load.js');
addEventListener('install', (event) => event.waitUntil(load('plain.wasm').then((wasm) => wasm.scale(7))));
