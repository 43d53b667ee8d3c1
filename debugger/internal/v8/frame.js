// Runs on the module scope of a paused WebAssembly frame: see frame.go.
function frame(locals, operands, operation, values) {
  const { globals, memories } = this;
  const collections = { locals, globals, stack: operands?.stack };
  const memory = memories?.[0]?.buffer ?? new ArrayBuffer(0);
  const agent = globalThis[Symbol.for('wasmscope')];

  // JSON would spoil 64-bit integers, -0 and NaN, so slots travel as text, and floats as their bits.
  function describe({ type, value }) {
    if (type === 'f32') return `i32:${new Int32Array(Float32Array.of(value).buffer)[0]}`;
    if (type === 'f64') return `i64:${new BigInt64Array(Float64Array.of(value).buffer)[0]}`;
    return type === 'i32' || type === 'i64' || type === 'v128' ? `${type}:${value}` : 'reference';
  }

  // The collections have no length.
  function slots(kind, from, count) {
    const found = [];
    for (let i = from; i < from + count; i++) {
      const slot = collections[kind]?.[i];
      if (!slot) break;
      found.push(describe(slot));
    }
    return found;
  }

  function read(address, size) {
    if (address >= memory.byteLength) return '';
    const bytes = new Uint8Array(memory, address, Math.min(size, memory.byteLength - address)).slice();
    if (bytes.toBase64) return bytes.toBase64();
    if (globalThis.Buffer) return globalThis.Buffer.from(bytes).toString('base64');
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  }

  // Nothing is written unless all of the write, which may come in parts, fits.
  function write(address, base64, end) {
    if (end > memory.byteLength) return false;
    // A worklet has no atob.
    const bytes = Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
    new Uint8Array(memory, address).set(bytes);
    agent?.accept(address, address + bytes.length); // An edit is no hit of a watchpoint.
    return true;
  }

  function glance(count, stackPointer, below, above, pageSize) {
    const pointer = globals?.[stackPointer];
    const top = pointer?.type === 'i32' ? pointer.value >>> 0 : pointer?.type === 'i64' ? Number(pointer.value) : 0;
    const at = Math.floor(Math.max(0, Math.min(top, memory.byteLength) - below) / pageSize) * pageSize;
    return {
      locals: slots('locals', 0, count),
      globals: slots('globals', 0, count),
      stack: slots('stack', 0, count),
      shared: !(memory instanceof ArrayBuffer),
      at,
      memory: read(at, Math.ceil((below + above) / pageSize + 1) * pageSize),
    };
  }

  const identify = () => agent?.identify(memories[0]) ?? {};

  return { slots, read, write, glance, identify }[operation](...(values ?? []));
}
