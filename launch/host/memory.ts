// The program's memory. An address outside it throws a RangeError.

let memory: WebAssembly.Memory | undefined;

export function setMemory(exported: unknown): void {
  if (exported instanceof WebAssembly.Memory) memory = exported;
}

function buffer(): ArrayBuffer {
  if (!memory) throw 'it calls WASI while it starts, or exports no memory named "memory"';
  return memory.buffer;
}

export function view(): DataView {
  return new DataView(buffer());
}

export function bytes(address: number, length: number): Uint8Array {
  return new Uint8Array(buffer(), address, length);
}

/** Returns the buffers that an array of WASI's iovec describes. */
export function vectors(address: number, count: number): Uint8Array[] {
  const array = new DataView(buffer(), address, 8 * count);
  return Array.from({ length: count }, (_, i) => bytes(array.getUint32(8 * i, true), array.getUint32(8 * i + 4, true)));
}
