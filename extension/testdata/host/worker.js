onmessage = async ({ data }) => {
  const { instance } = await WebAssembly.instantiateStreaming(fetch(data.url));
  postMessage(instance.exports.run(data.rounds));
};
