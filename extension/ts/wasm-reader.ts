// Answers the core's reads of a paused frame with DevTools' own getWasm* calls.
import type { Core } from '../../wasm_exec/ts/core';

/** On failure DevTools resolves to an error object instead of rejecting. */
type WasmValue = { type: string; value?: unknown } | { isError: true; code?: string; details?: unknown[] };

export interface WasmHost {
  getWasmLinearMemory(offset: number, length: number, stopId: unknown): Promise<ArrayBuffer>;
  getWasmLocal(index: number, stopId: unknown): Promise<WasmValue>;
  getWasmGlobal(index: number, stopId: unknown): Promise<WasmValue>;
  getWasmOp(index: number, stopId: unknown): Promise<WasmValue>;
}

interface SlotRequest {
  stop: number;
  call: 'getWasmLocal' | 'getWasmGlobal' | 'getWasmOp';
  index: number;
}

/** DevTools makes a stop id for each frame that is looked at, and never says when one is dead. */
const maxStops = 512;

export class WasmReader {
  /** Stop ids are opaque, and BigInts in practice, so the core knows them by number. */
  #stopIds = new Map<number, unknown>();
  #numbers = new Map<unknown, number>();
  #lastNumber = 0;

  constructor(core: Core, host: WasmHost) {
    core.on<SlotRequest>('devtools.slot', async ({ stop, call, index }) => {
      const slot = await host[call](index, this.#stopIds.get(stop));
      if ('isError' in slot) return { resumed: slot.code === 'E_FAILED' || slot.details?.[0] === 'stopId' };
      return { text: `${slot.type}:${Object.is(slot.value, -0) ? '-0' : String(slot.value)}` };
    });
    core.on<{ stop: number; address: number; length: number }>('devtools.memory', async ({ stop, address, length }) => {
      const bytes = new Uint8Array(await host.getWasmLinearMemory(address, length, this.#stopIds.get(stop)));
      return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
    });
  }

  numberOf(stopId: unknown): number {
    const known = this.#numbers.get(stopId);
    if (known) return known;
    const number = ++this.#lastNumber;
    if (number > maxStops) {
      this.#numbers.delete(this.#stopIds.get(number - maxStops));
      this.#stopIds.delete(number - maxStops);
    }
    this.#numbers.set(stopId, number);
    this.#stopIds.set(number, stopId);
    return number;
  }
}
