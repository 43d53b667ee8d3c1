async function load() {
  const env = { report: (score) => console.log(`final score ${score}`) };
  return (await WebAssembly.instantiateStreaming(fetch('game.wasm'), { env })).instance.exports;
}

load().then(function kickOff(game) {
  globalThis.game = game;
  game.match(globalThis.document ? 4 : 2);
});
