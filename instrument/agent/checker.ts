// Decides on the accesses and stack frames that the twin's quick tests have picked out.
import { ask } from './ask';
import * as layout from './block';
import type { CleanRange } from './heap';
import { accessScansWords, accessWrites, type Fault } from './protocol';
import type { Space } from './space';
import type { Twin } from './twin';

/** A function that calls no other may use this much below the stack pointer. */
const redZone = 128;

export class Checker {
  readonly clean: CleanRange = { start: 0, end: 0, unowned: false };
  /** Where the stack pointer starts, and the lowest address that that stack has used. */
  readonly stackTop: number;
  private stackBottom: number;

  constructor(
    private readonly space: Space,
    private readonly main: Twin,
  ) {
    this.stackTop = main.getAddress('stackPointer') ?? 0;
    this.stackBottom = this.stackTop;
    const { nullEnd, poisonsNull } = main.manifest;
    if (poisonsNull && space.reaches(nullEnd) && space.bytes.subarray(0, nullEnd).every((byte) => byte === 0)) {
      space.fill(layout.poison, 0, nullEnd);
    }
  }

  access(address: number, size: number, flags: number): void {
    if (this.isNull(address)) this.report({ kind: 'null', address, size }, flags);
    else this.probe(address + size - 1, address, size, flags);
  }

  range(address: number, size: number, flags: number): void {
    const end = address + size;
    if (size === 0 || !this.space.reaches(end)) return; // The instruction traps by itself.
    if (this.isNull(address)) {
      this.report({ kind: 'null', address, size }, flags);
      return;
    }
    const { bytes } = this.space;
    for (let at = address; at < end; at += layout.shortestMargin) {
      if (bytes[at] === layout.poison && this.probe(at, address, size, flags)) return;
    }
    if (bytes[end - 1] === layout.poison) this.probe(end - 1, address, size, flags);
  }

  /** A stack that lies first in memory ends at address 0. */
  private isNull(address: number): boolean {
    return address < this.main.manifest.nullEnd && address < (this.main.getAddress('stackPointer') ?? 0) - redZone;
  }

  /** Reports an access if its byte at `at` is a block's poison, not the program's data. */
  private probe(at: number, address: number, size: number, flags: number): boolean {
    const { clean, space } = this;
    if ((at >= clean.start && at < clean.end) || !space.reaches(at + 1)) return false;
    const { bytes, words } = space;
    const runs = (step: number): boolean =>
      bytes[at + step] === layout.poison && bytes[at + 7 * step] === layout.poison;
    if (!runs(1) && !runs(-1)) return false;

    const extendsClean = clean.end > 0 && at >= clean.end && clean.unowned;
    const header = layout.headerBefore(words, at, extendsClean ? clean.end - 1 : 0);
    const block = header ? layout.readBlock(words, header) : undefined;
    if (!block || at >= layout.outerEnd(block)) {
      const start = block ? layout.outerEnd(block) : extendsClean ? clean.start : 0;
      Object.assign(clean, { start, end: at + 1, unowned: true });
      return false;
    }
    const end = block.start + block.size;
    if (!block.freed && at >= block.start && at < end) {
      Object.assign(clean, { start: block.start, end, unowned: false });
      return false;
    }
    // String functions read the whole aligned word that holds a string's last byte.
    if (!block.freed && flags & accessScansWords && address % size === 0 && address >= block.start && address < end) {
      return false;
    }
    words[header / 4] = layout.word(words, header, 0) | layout.isReported;
    this.report({ kind: 'heap', address, size, block }, flags);
    return true;
  }

  stack(twin: Twin, lowered: number, previous: number): void {
    const { staticEnd } = this.main.manifest;
    const limit = this.main.getAddress('stackEnd') || (this.stackTop > staticEnd ? staticEnd : 0);
    if (previous < limit) return; // The program runs on a stack of its own making.
    if (lowered < limit || lowered > previous) {
      const size = twin.manifest.is64 ? previous - lowered : (previous - lowered) >>> 0;
      ask({ kind: 'fault', fault: { kind: 'stack', address: previous, size, limit } });
      return;
    }
    twin.setAddress('deepest', lowered);
    if (previous >= this.stackBottom && previous <= this.stackTop)
      this.stackBottom = Math.min(this.stackBottom, lowered);
  }

  /** The part of the stack that only calls that have returned wrote to. */
  deadStack(): [start: number, end: number] {
    const pointer = this.main.getAddress('stackPointer') ?? 0;
    const start = Math.max(0, this.stackBottom - redZone);
    return [start, pointer >= start && pointer <= this.stackTop ? pointer : start];
  }

  private report(fault: Fault, flags: number): void {
    ask({ kind: 'fault', fault: { ...fault, writes: (flags & accessWrites) !== 0 } });
  }
}
