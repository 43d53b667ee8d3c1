// Stands in for the allocator's entries: it adds margins to each block, and holds freed blocks back from reuse.
import { ask } from './ask';
import * as layout from './block';
import type { Block, Fault } from './protocol';
import type { Space } from './space';
import { stackNumber } from './stacks';
import type { Entry, Twin } from './twin';
import type { Watcher } from './watch';

const pageSize = 65536;
const largestQuarantine = 16 << 20;
/** The header has 32 bits for the size. A larger block gets no margins. */
const largestBlock = 2 ** 32 - pageSize;
/** The least alignment that any of the allocators gives. */
const naturalAlignment = 8;
/** posix_memalign's results, as WASI and Emscripten number them. */
const errors = { invalid: 28, noMemory: 48 };

/** Addresses in which no block has poison, for as long as nothing is allocated or freed. */
export interface CleanRange {
  start: number;
  end: number;
  /** Whether they lie outside every block. */
  unowned: boolean;
}

export class Heap {
  /** The allocator's own entries. */
  private readonly real: Record<'obtain' | 'release' | 'resize' | 'measure', Entry>;
  private readonly quarantine: number[] = [];
  private oldest = 0;
  private heldBytes = 0;
  private readonly budget: number;
  /** Up to here may lie blocks from a run at build time, as Wizer and Emscripten's -sEVAL_CTORS leave them. */
  private readonly inheritedEnd: number;

  constructor(
    private readonly space: Space,
    private readonly twin: Twin,
    private readonly watcher: Watcher,
    private readonly clean: CleanRange,
    /** Where the stack and static data end. */
    private readonly floor: number,
  ) {
    const { heap, shared } = twin.manifest;
    // Emscripten's memory is often 16 MiB that cannot grow, and each thread has a quarantine of its own.
    const limit = (heap?.maxPages || Number.POSITIVE_INFINITY) * pageSize;
    this.budget = Math.min(largestQuarantine, limit / 16) / (shared ? 4 : 1);
    space.renew();
    const wasUsed = heap?.state?.some((address) => space.words[Math.floor(address / 4)]);
    this.inheritedEnd = wasUsed ? space.bytes.length : 0;
    const entry = (name: string): Entry => twin.entry(name) ?? (() => 0);
    this.real = {
      obtain: entry('obtain'),
      release: entry('release'),
      resize: entry('resize'),
      measure: entry('measure'),
    };
  }

  /** Returns a function that makes the quarantine what it is now, for when memory is put back too. */
  checkpoint(): () => void {
    const { oldest, heldBytes } = this;
    const held = this.quarantine.slice();
    return () => {
      Object.assign(this, { oldest, heldBytes, quarantine: held });
      Object.assign(this.clean, { start: 0, end: 0, unowned: false });
    };
  }

  /** A side module's calls are in its own hash. */
  private stack(context: number): number {
    if (this.space.twins.length === 1) return stackNumber(context);
    let hash = BigInt(context);
    for (const twin of this.space.twins) if (twin !== this.twin) hash ^= (twin.global('context')?.value ?? 0n) >> 11n;
    return stackNumber(Number(BigInt.asUintN(53, hash)));
  }

  allocate(context: number, size: number, alignment: number): number {
    if (size > largestBlock) return this.real.obtain(0, size);
    const before = layout.headerSize + layout.leftMargin(size);
    const after = layout.rightMargin(size);
    const step = alignment > naturalAlignment ? 2 ** Math.ceil(Math.log2(alignment)) : 0;
    const total = before + size + after + (step && step + 8);
    let base = this.real.obtain(0, total);
    if (base === 0 && this.heldBytes > 0) {
      this.releaseDownTo(0);
      base = this.real.obtain(0, total);
    }
    if (base === 0 || !this.space.reaches(base + total)) return 0;

    const { words } = this.space;
    const start = step ? Math.ceil((base + 8 + before) / step) * step : base + before;
    const header = start - before;
    const at = header / 4;
    if (step) words.set([header - base, total], at - 2);
    words[at] = layout.checksum(header, size) | (step ? layout.isRealigned : 0);
    words[at + layout.sizeWord] = size;
    words[at + layout.allocatedWord] = this.stack(context);
    words[at + layout.freedWord] = 0;
    this.space.fill(layout.poison, header + layout.headerSize, start);
    this.space.fill(layout.poison, start + size, start + size + after);
    this.wrote(base, base + total);
    return start;
  }

  private wrote(start: number, end: number): void {
    this.clean.end = 0;
    this.watcher.accept(start, end);
  }

  allocateZeroed(context: number, size: number, alignment: number, count: number): number {
    const total = count < 0 ? size : size * count;
    const start = this.allocate(context, total, alignment);
    if (start === 0 || !this.space.reaches(start + total)) return 0;
    this.space.fill(0, start, start + total);
    this.wrote(start, start + total);
    return start;
  }

  allocateInto(context: number, size: number, alignment: number, into: number): number {
    const pointerSize = this.twin.manifest.is64 ? 8 : 4;
    if (alignment < pointerSize || !Number.isInteger(Math.log2(alignment))) return errors.invalid;
    const start = this.allocate(context, size, alignment);
    if (start === 0) return errors.noMemory;
    const memory = new DataView(this.space.memory.buffer);
    if (pointerSize === 8) memory.setBigUint64(into, BigInt(start), true);
    else memory.setUint32(into, start, true);
    this.wrote(into, into + pointerSize);
    return 0;
  }

  /** The block always moves, so that a pointer to the old one is caught. */
  reallocate(context: number, size: number, alignment: number, pointer: number): number {
    if (pointer === 0) return this.allocate(context, size, alignment);
    const header = this.liveHeader(pointer);
    if (header === 0) return this.isForeign(pointer) ? this.real.resize(pointer, size) : 0;
    const start = this.allocate(context, size, alignment);
    if (start === 0) return 0;
    const kept = Math.min(size, layout.word(this.space.words, header, layout.sizeWord));
    this.space.reaches(start + kept);
    this.space.bytes.copyWithin(start, pointer, pointer + kept);
    this.wrote(start, start + kept);
    this.retire(context, header);
    return start;
  }

  free(context: number, pointer: number): void {
    if (pointer === 0) return;
    const header = this.liveHeader(pointer);
    if (header !== 0) this.retire(context, header);
    else if (this.isForeign(pointer)) this.real.release(pointer, 0);
  }

  usableSize(pointer: number): number {
    this.space.reaches(pointer);
    const header = layout.headerOf(this.space.words, pointer);
    return header ? layout.word(this.space.words, header, layout.sizeWord) : this.real.measure(pointer, 0);
  }

  private liveHeader(pointer: number): number {
    this.space.reaches(pointer);
    const header = layout.headerOf(this.space.words, pointer);
    return header && layout.word(this.space.words, header, layout.freedWord) === 0 ? header : 0;
  }

  /** Decides on a pointer that starts no live block: the allocator's own, or a fault, which it reports. */
  private isForeign(pointer: number): boolean {
    const block = blockAround(this.space, pointer);
    const { heap, is64 } = this.twin.manifest;
    if (!block && (heap?.hasOtherEntries || is64) && pointer > this.floor) return true;
    if (!block && pointer < this.inheritedEnd) return true;
    ask({ kind: 'fault', fault: { kind: 'free', address: pointer, block } });
    return false;
  }

  private retire(context: number, header: number): void {
    const size = layout.word(this.space.words, header, layout.sizeWord);
    const start = layout.startOf(header, size);
    const end = start + size + layout.rightMargin(size);
    this.space.reaches(end);
    this.checkMargins(header, start, size);
    this.space.words[header / 4 + layout.freedWord] = this.stack(context);
    if (end - header > this.budget) {
      this.release(header);
      return;
    }
    this.space.fill(layout.poison, start, start + size);
    this.wrote(start, end);
    this.quarantine.push(header);
    this.heldBytes += end - header;
    if (this.heldBytes > this.budget) this.releaseDownTo(this.budget);
  }

  /** JavaScript has no checks, so its overflows show only in the poison that they replaced. */
  private checkMargins(header: number, start: number, size: number): void {
    const { bytes, words } = this.space;
    const address = bytes[start + size] !== layout.poison ? start + size : start - 1;
    if (bytes[address] === layout.poison || layout.word(words, header, 0) & layout.isReported) return;
    const fault: Fault = { kind: 'margin', address, block: layout.readBlock(words, header) };
    ask({ kind: 'fault', fault });
  }

  private releaseDownTo(bytes: number): void {
    while (this.heldBytes > bytes && this.oldest < this.quarantine.length) {
      this.heldBytes -= this.release(this.quarantine[this.oldest++] ?? 0);
    }
    if (this.oldest > this.quarantine.length / 2) {
      this.quarantine.splice(0, this.oldest);
      this.oldest = 0;
    }
  }

  /** Gives a block back, wiped so that no header or poison outlives it, and returns its size with the margins. */
  private release(header: number): number {
    this.space.reaches(header + layout.headerSize);
    const { words } = this.space;
    if (!layout.isHeader(words, header)) return 0; // An overflow that the user ran past has spoilt it.
    const size = layout.word(words, header, layout.sizeWord);
    const end = layout.startOf(header, size) + size + layout.rightMargin(size);
    const realigned = layout.word(words, header, 0) & layout.isRealigned;
    const base = realigned ? header - layout.word(words, header, -2) : header;
    const total = realigned ? layout.word(words, header, -1) : end - header;
    this.space.fill(0, base, end);
    this.wrote(base, end);
    this.real.release(base, total);
    return end - header;
  }
}

/** Returns the block whose bytes or margins hold an address. */
export function blockAround(space: Space, address: number): Block | undefined {
  if (!space.reaches(address + 1)) return undefined;
  const header = layout.headerBefore(space.words, address, 0);
  const block = header ? layout.readBlock(space.words, header) : undefined;
  return block && address < layout.outerEnd(block) ? block : undefined;
}
