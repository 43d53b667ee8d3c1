const imports = {
  env: {
    callback(n) {
      const scaled = wasm.scale(n); // @callback
      return scaled; // @callback-return
    },
  },
};
var wasm;

async function load(url) {
  wasm = (await WebAssembly.instantiateStreaming(fetch(url), imports)).instance.exports;
  return wasm;
}

async function loadBytes(url) {
  return (await WebAssembly.instantiate(await (await fetch(url)).arrayBuffer(), imports)).instance.exports;
}

function drive(n) {
  const answer = wasm.relay(n); // @drive
  return answer; // @drive-return
}
