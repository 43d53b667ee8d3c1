// Forwards calls to launch/wasi, which describes the exchange.

export type Integer = number | bigint;

/** A call's errno and, if that is 0, its result as WASI lays it out. */
export interface Reply {
  errno: number;
  data: Uint8Array;
}

/** The errno with which the host says to ask again. */
export const notYet = 127;

const headerSize = 88;
/** How much may be sent without waiting. It fits in the pipe that Chrome fills without the event loop. */
const maxUnconfirmed = 100_000;

// The page's own query has the key.
const address = `${location.host}/wasmscope-wasi${location.search}&run=${crypto.randomUUID()}`;
const encoder = new TextEncoder();
let socket: WebSocket | undefined;
let count = 0;
let unconfirmed: Uint8Array[] = [];
let unconfirmedSize = 0;

export function join(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

function encode(name: string, numbers: Integer[], strings: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const request = join([new Uint8Array(headerSize), ...strings]);
  const header = new DataView(request.buffer);
  encoder.encodeInto(name, request);
  header.setUint32(28, count++, true);
  for (const [i, number] of numbers.entries()) header.setBigUint64(32 + 8 * i, BigInt(number), true);
  for (const [i, string] of strings.entries()) header.setUint32(80 + 4 * i, string.length, true);
  return request;
}

/** Makes a call, and waits for its reply. */
export function call(name: string, numbers: Integer[], ...strings: Uint8Array[]): Reply {
  const body = join([...unconfirmed, encode(name, numbers, strings)]);
  const request = new XMLHttpRequest();
  request.open('POST', `http://${address}`, false);
  // A request that blocks can only give text. In this character set, each character's low byte is the byte sent.
  request.overrideMimeType('text/plain; charset=x-user-defined');
  try {
    request.send(body);
  } catch {
    count--;
    // Chrome sends nothing from a paused page, which is where an expression's call runs.
    throw new Error('files, input and sleep cannot be used while the program is paused');
  }
  unconfirmed = [];
  unconfirmedSize = 0;
  const text = request.responseText;
  if (request.status !== 200) throw `the WASI host failed: ${text.trim()}`;
  const data = new Uint8Array(text.length - 1);
  for (let i = 0; i < data.length; i++) data[i] = text.charCodeAt(i + 1);
  return { errno: text.charCodeAt(0), data };
}

/**
 * Makes a call without waiting, unless too much has been sent that way. It leaves at once, so a write
 * reaches its file even if the program then pauses for good. It returns the errno, if it waited.
 */
export function post(name: string, numbers: Integer[], ...strings: Uint8Array[]): number {
  const size = strings.reduce((sum, string) => sum + string.length, headerSize);
  if (!socket || unconfirmedSize + size > maxUnconfirmed) return call(name, numbers, ...strings).errno;
  const request = encode(name, numbers, strings);
  socket.send(request);
  unconfirmed.push(request);
  unconfirmedSize += size;
  return 0;
}

/** Opens the socket for post, which must happen before the program takes over the thread. */
export function connect(): Promise<void> {
  const opening = new WebSocket(`ws://${address}`);
  return new Promise((resolve) => {
    opening.onerror = () => resolve();
    opening.onopen = () => {
      socket = opening;
      resolve();
    };
  });
}

/** Returns the errno of a posted call that failed and that the program has not been told of, or 0. */
export function finish(): number {
  return socket ? call('finish', []).errno : 0;
}
