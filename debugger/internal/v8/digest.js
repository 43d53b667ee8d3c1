// Runs on a paused frame's module scope. It must agree with backend.Digest in Go.
function digest(names) {
  function mix(state, word) {
    const product = Math.imul(state ^ word, 0x2c1b3c6d);
    return product ^ (product >>> 15);
  }

  function digestSection(section) {
    const size = section.byteLength;
    const words = new Int32Array(section, 0, (size >>> 3) * 2);
    let even = 0;
    let odd = 0;
    for (let i = 0; i < words.length; i += 2) {
      even = mix(even, words[i]);
      odd = mix(odd, words[i + 1]);
    }
    for (const byte of new Uint8Array(section, words.byteLength)) even = mix(even, byte);
    return `${size}:${even >>> 0}:${odd >>> 0}`;
  }

  return names
    .map((name) => digestSection(WebAssembly.Module.customSections(this.module, name)[0] ?? new ArrayBuffer(0)))
    .join(' ');
}
