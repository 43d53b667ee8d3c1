// Reports the program's output and its end to the debugger.
import { join } from './remote';

/** The counterpart of debugger.Report. */
export type Report =
  { stream: string; text?: string; bytes?: string } | { code: number; result?: string } | { failure: string };

declare const wasmscopeReport: ((json: string) => void) | undefined;

export function report(what: Report): void {
  if (typeof wasmscopeReport === 'function') wasmscopeReport(JSON.stringify(what));
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Returns where a character starts that the data ends in the middle of, or else the data's length. */
function wholeLength(data: Uint8Array): number {
  for (let present = 1; present <= 3; present++) {
    const byte = data[data.length - present] ?? 0;
    if (byte >> 6 === 0b10) continue;
    const needed = Math.clz32(~byte << 24);
    return needed > present && needed <= 4 ? data.length - present : data.length;
  }
  return data.length;
}

function base64(data: Uint8Array): string {
  const step = 8192;
  let text = '';
  for (let i = 0; i < data.length; i += step) text += String.fromCharCode(...data.subarray(i, i + step));
  return btoa(text);
}

/** A stream of bytes. A character that is split between two writes is reported whole, for the faces that show text. */
export class Output {
  private held: Uint8Array = new Uint8Array();

  constructor(private readonly stream: string) {}

  write = (written: Uint8Array): void => {
    const data = this.held.length ? join([this.held, written]) : written;
    const length = wholeLength(data);
    this.held = data.subarray(length);
    this.send(data.subarray(0, length));
  };

  close(): void {
    this.send(this.held);
  }

  private send(data: Uint8Array): void {
    const text = decoder.decode(data);
    if (text.includes('\ufffd')) report({ stream: this.stream, bytes: base64(data) });
    else if (text) report({ stream: this.stream, text });
  }
}
