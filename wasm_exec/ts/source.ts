// Files as the core sees them: bytes that stay outside Go's memory and are read by range.
import type { Bytes } from './protocol';

export interface Source {
  size: number;
  /** Returns at least one byte from `offset` on, and at most `length`. */
  read(offset: number, length: number): Uint8Array;
}

export function sourceOf(bytes: Bytes): Source {
  if (bytes instanceof ArrayBuffer) {
    return { size: bytes.byteLength, read: (offset, length) => new Uint8Array(bytes, offset, length) };
  }
  const reader = new FileReaderSync();
  return {
    size: bytes.size,
    read: (offset, length) => new Uint8Array(reader.readAsArrayBuffer(bytes.slice(offset, offset + length))),
  };
}

/** A download, kept in the pieces in which it arrived: joining them would double its memory. */
export class Chunks implements Source {
  size = 0;
  #chunks: { start: number; bytes: Uint8Array }[] = [];

  append(bytes: Uint8Array): void {
    this.#chunks.push({ start: this.size, bytes });
    this.size += bytes.length;
  }

  read(offset: number, length: number): Uint8Array {
    let [low, high] = [0, this.#chunks.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#chunks[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    const chunk = this.#chunks[low];
    return chunk?.bytes.subarray(offset - chunk.start, offset - chunk.start + length) ?? new Uint8Array();
  }
}
