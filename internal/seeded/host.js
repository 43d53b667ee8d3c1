// Runs the exported functions that runs.json lists, and stops at their probes.
// It must do the same as the host in interpret.go.
const maxVisits = 2;
const rewinding = 2;
const pageSize = 65536;

let exported, state, checksum, visits;
let saveArea; // where Asyncify keeps the stack, if the module has been through it

function input() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state >>> 3;
}

function add(n) {
  checksum = (Math.imul(checksum, 31) + n) >>> 0;
}

function probe(id) {
  visits[id] = (visits[id] ?? 0) + 1;
  if (visits[id] <= maxVisits) {
    // biome-ignore lint/suspicious/noDebugger: the test reads the stack here
    debugger;
  }
  add(id);
  return input();
}

// Under Asyncify each call of sink unwinds the whole stack, which run then rewinds.
function sink(n) {
  if (saveArea && exported.asyncify_get_state() === rewinding) return exported.asyncify_stop_rewind();
  add(n);
  if (!saveArea) return;
  new Uint32Array(exported.memory.buffer, saveArea, 2).set([saveArea + 8, saveArea + pageSize]);
  exported.asyncify_start_unwind(saveArea);
}

function bump(address) {
  new Uint8Array(exported.memory.buffer)[address] ^= 0x55;
}

function run(name) {
  for (;;) {
    const result = exported[name]();
    if (!saveArea || exported.asyncify_get_state() === 0) return result;
    exported.asyncify_stop_unwind();
    exported.asyncify_start_rewind(saveArea);
  }
}

const code = require('node:fs').readFileSync(`${__dirname}/a.wasm`);
WebAssembly.instantiate(code, { env: { probe, input, sink, bump, two: () => 2, peek() {} } }).then(({ instance }) => {
  exported = instance.exports;
  if (exported.asyncify_get_state) saveArea = exported.memory.grow(1) * pageSize;
  for (const want of require('./runs.json')) {
    [state, checksum, visits] = [want.seed, 0, {}];
    add(run(want.name));
    if (checksum !== want.checksum) throw new Error(`the program of seed ${want.seed} did not do what its model does`);
  }
});
