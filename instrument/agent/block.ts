// How a block lies in the program's memory, where every thread can read it:
//
//   header, left margin, the program's bytes, right margin
//
// The margins hold poison, and so do the program's bytes once they are freed.
import type { Block } from './protocol';

/** instrument.Poison. */
export const poison = 0xf7;
/** No margin is shorter, so a look at every sixteenth byte of a range finds any poison in it. */
export const shortestMargin = 16;
export const headerSize = 16;

// The header's words. The first is a checksum, with flags in its lowest bits.
export const sizeWord = 1;
export const allocatedWord = 2;
export const freedWord = 3;

/** The two words before the header hold its distance from the allocator's own block, and that block's size. */
export const isRealigned = 1;
export const isReported = 2;
const flags = isRealigned | isReported;

const smallBlock = 64;
const leftMargins = [shortestMargin, 64] as const;

export const leftMargin = (size: number): number => (size <= smallBlock ? leftMargins[0] : leftMargins[1]);

/** The margin should hold one more element of an array, and a larger block may have larger elements. */
export function rightMargin(size: number): number {
  const wanted = Math.max(shortestMargin, Math.min(size, 128), Math.min(size >>> 2, 2048));
  return wanted + (-(size + wanted) & 7); // It ends on a multiple of 8.
}

export const startOf = (header: number, size: number): number => header + headerSize + leftMargin(size);

/** It depends on the address, so a copy of a header is no header. */
export function checksum(header: number, size: number): number {
  const mixed = Math.imul((header / 8) ^ 0x5bd1e995, 0x9e3779b1) ^ Math.imul(size + 1, 0x85ebca6b);
  return ((mixed ^ (mixed >>> 15)) | 0x80000000) & ~flags;
}

export function word(words: Uint32Array, header: number, index: number): number {
  return words[header / 4 + index] ?? 0;
}

/** A stack's number has its agent's number in the upper bits, so it is never small. */
const leastStack = 2 ** 20;

export function isHeader(words: Uint32Array, at: number): boolean {
  return (
    word(words, at, allocatedWord) >= leastStack &&
    (word(words, at, 0) & ~flags) === checksum(at, word(words, at, sizeWord))
  );
}

/** Returns the header of the block that starts at a pointer, or 0. */
export function headerOf(words: Uint32Array, pointer: number): number {
  if (pointer & 7) return 0;
  for (const margin of leftMargins) {
    const header = pointer - margin - headerSize;
    if (header > 0 && isHeader(words, header) && leftMargin(word(words, header, sizeWord)) === margin) return header;
  }
  return 0;
}

/** Returns the nearest header at or before an address and after `floor`, or 0. */
export function headerBefore(words: Uint32Array, address: number, floor: number): number {
  for (let at = address - (address % 8); at > floor; at -= 8) if (isHeader(words, at)) return at;
  return 0;
}

export function readBlock(words: Uint32Array, header: number): Block {
  const size = word(words, header, sizeWord);
  return {
    start: startOf(header, size),
    size,
    allocated: word(words, header, allocatedWord),
    freed: word(words, header, freedWord),
  };
}

export const outerEnd = (block: Block): number => block.start + block.size + rightMargin(block.size);
