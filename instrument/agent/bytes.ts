// Bytes as the protocol carries them. A worklet has no atob, and Node 20 no Uint8Array.fromBase64.

export function fromBase64(text: string): Uint8Array {
  return 'fromBase64' in Uint8Array ? Uint8Array.fromBase64(text) : Buffer.from(text, 'base64');
}

export function toBase64(bytes: Uint8Array): string {
  return 'fromBase64' in Uint8Array ? bytes.toBase64() : Buffer.from(bytes).toString('base64');
}

export function concatenate(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
