// Files as the core sees them: bytes that stay outside Go's memory and are read by range.
import type { Bytes } from './protocol';

export interface Source {
  size: number;
  /** When the file was last written, in milliseconds since 1970, or 0 if that is not known. */
  modified: number;
  /** Returns at least one byte from `offset` on, and at most `length`. */
  read(offset: number, length: number): Uint8Array;
  /** Says that one reader is done. An idle worker would otherwise keep the bytes, since it never collects. */
  close(): void;
}

/** Gives memory back at once, in a message that is dropped. After `transfer(0)`, Chrome would still hold it. */
function free(buffers: ArrayBuffer[]): void {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, buffers);
  port1.close();
  port2.close();
}

/** Bytes from the page. They are freed once the page has released their handle and Go has closed each reader. */
export class Shared implements Source {
  readonly bytes: Bytes;
  readonly size: number;
  readonly modified: number;
  #readers = 1;
  #blobReader: FileReaderSync | undefined;

  constructor(bytes: Bytes) {
    this.bytes = bytes;
    this.size = bytes instanceof ArrayBuffer ? bytes.byteLength : bytes.size;
    this.modified = bytes instanceof File ? bytes.lastModified : 0;
  }

  open(): this {
    this.#readers++;
    return this;
  }

  read(offset: number, length: number): Uint8Array {
    if (this.bytes instanceof ArrayBuffer) return new Uint8Array(this.bytes, offset, length);
    this.#blobReader ??= new FileReaderSync();
    try {
      return new Uint8Array(this.#blobReader.readAsArrayBuffer(this.bytes.slice(offset, offset + length)));
    } catch {
      // The browser's own words blame permissions.
      throw new Error('the file has changed or gone since it was chosen; choose it again');
    }
  }

  close(): void {
    if (--this.#readers === 0 && this.bytes instanceof ArrayBuffer) free([this.bytes]);
  }
}

/** A download, kept in the pieces in which it arrived: joining them would double its memory. */
export class Chunks implements Source {
  size = 0;
  modified = 0;
  #chunks: { start: number; bytes: Uint8Array<ArrayBuffer> }[] = [];

  append(bytes: Uint8Array<ArrayBuffer>): void {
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

  close(): void {
    free(this.#chunks.splice(0).map(({ bytes }) => bytes.buffer));
  }
}
