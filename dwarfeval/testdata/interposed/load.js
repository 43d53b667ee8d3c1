// Gives every variable but one a place outside the module, as a loader does when another module defined it first.
const compiled = new WebAssembly.Module(require('node:fs').readFileSync(`${__dirname}/side.wasm`));
const memory = new WebAssembly.Memory({ initial: 1 });
const wasmGlobal = (value, mutable) => new WebAssembly.Global({ value: 'i32', mutable }, value);
const base = 4096;
const got = {};
for (const [i, name] of ['both', 'theirs', '_ZN4shop4Till5totalE', '_ZZ5countjE5calls', 'own'].entries()) {
  got[name] = wasmGlobal(400 + 4 * i, true);
  new Uint32Array(memory.buffer)[100 + i] = 1000 * (i + 1);
}
const env = {
  memory,
  _Z5countj: (step) => side._Z5countj(step),
  __indirect_function_table: new WebAssembly.Table({ initial: 1, element: 'anyfunc' }),
  __stack_pointer: wasmGlobal(60000, true),
  __memory_base: wasmGlobal(base, false),
  __table_base: wasmGlobal(1, false),
};
const { exports: side } = new WebAssembly.Instance(compiled, { env, 'GOT.mem': got });
got.own.value = base + side.own.value;
side.side();
