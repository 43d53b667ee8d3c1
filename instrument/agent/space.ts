// One linear memory, with the instances that share it in this thread: a main module and its side modules.
import type { Twin } from './twin';

const shortRun = 128;

export class Space {
  readonly twins: Twin[] = [];
  bytes = new Uint8Array(0);
  words = new Uint32Array(0);

  constructor(
    readonly id: number,
    readonly memory: WebAssembly.Memory,
  ) {}

  /** Renews the views if memory has grown, and reports whether it reaches `end`. Asking for the buffer is slow. */
  reaches(end: number): boolean {
    if (end > this.bytes.length) this.renew();
    return end <= this.bytes.length;
  }

  /** Most runs are short, and for those a loop is several times as quick as the array's own fill. */
  fill(value: number, start: number, end: number): void {
    const { bytes, words } = this;
    if (end - start > shortRun) {
      bytes.fill(value, start, end);
      return;
    }
    let at = start;
    for (; at < end && at & 3; at++) bytes[at] = value;
    for (const four = Math.imul(value, 0x01010101); at + 4 <= end; at += 4) words[at / 4] = four;
    for (; at < end; at++) bytes[at] = value;
  }

  renew(): void {
    const buffer = this.memory.buffer;
    this.bytes = new Uint8Array(buffer);
    this.words = new Uint32Array(buffer);
  }
}
