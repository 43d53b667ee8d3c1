// Calls functions of a paused WebAssembly instance: see call.go.
function call({ functions, memories, instance }, operation, ...values) {
  const memory = memories[0];
  const agent = globalThis[Symbol.for('wasmscope')];
  // V8 ends a call that runs too long with all the JavaScript around it, so the state must outlive this function.
  const key = Symbol.for('wasmscope.call');

  function setStack(top) {
    const { stack } = instance[key];
    const value = stack.is64 ? BigInt(top) : top;
    const global = agent?.stackPointer(memory) ?? instance.exports[stack.export];
    if (top && global) global.value = value;
    else if (top && stack.setter >= 0) functions[stack.setter](value);
  }

  function begin(stack) {
    const copy = memory?.buffer instanceof ArrayBuffer ? memory.buffer.slice(0) : undefined;
    const value = { stack, copy, endChecks: agent?.beginCall(memory) };
    Object.defineProperty(instance, key, { value, configurable: true });
  }

  function end(top, undo) {
    const { copy, endChecks } = instance[key];
    if (undo && copy) new Uint8Array(memory.buffer).fill(0, copy.byteLength).set(new Uint8Array(copy));
    endChecks?.(undo && copy !== undefined);
    setStack(top);
    delete instance[key];
  }

  function decode(slot) {
    const [type, digits] = slot.split(':');
    const bits = BigUint64Array.of(BigInt(digits));
    const View = { i32: Int32Array, i64: BigInt64Array, f32: Float32Array, f64: Float64Array }[type];
    return new View(bits.buffer)[0];
  }

  function encode(type, value) {
    const bits = new BigUint64Array(1);
    const View = { i32: Int32Array, i64: BigInt64Array, f32: Float32Array, f64: Float64Array }[type];
    new View(bits.buffer)[0] = value;
    return `${type}:${bits[0]}`;
  }

  function run(index, args, types, top) {
    setStack(top);
    try {
      const returned = functions[index](...(args ?? []).map(decode));
      return { results: types?.map((type, i) => encode(type, types.length > 1 ? returned[i] : returned)) };
    } catch (error) {
      return { threw: error instanceof Error ? `${error.name}: ${error.message}` : 'an exception' };
    }
  }

  function grow(pages) {
    const before = memory.buffer.byteLength / 65536;
    // Growing, even by nothing, would spoil the views that the program's JavaScript has of its memory.
    for (const count of pages ? [pages, BigInt(pages)] : []) {
      try {
        return Number(memory.grow(count));
      } catch (error) {
        if (!(error instanceof TypeError)) return -1; // A 64-bit memory wants a BigInt.
      }
    }
    return pages ? -1 : before;
  }

  const checksMemory = () => agent?.stackPointer(memory) !== undefined;

  return { begin, end, run, grow, checksMemory }[operation](...values);
}
