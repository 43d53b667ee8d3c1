// WASI's clocks, and poll_oneoff, which waits for them and for descriptors.
import { buffered } from './files';
import { bytes, view } from './memory';
import { call, notYet } from './remote';

const invalid = 28;
const clockEvent = 0;
const writeEvent = 2;
const subscriptionSize = 48;
const eventSize = 32;
/** Chrome's clock steps by this many nanoseconds in an isolated page. */
const resolution = 5000n;
/** The end of a wait is spent spinning, since a request to sleep overshoots by about this many nanoseconds. */
const spinTime = 2_000_000n;

const nanoseconds = (milliseconds: number) => BigInt(Math.round(milliseconds * 1e6));
const origin = nanoseconds(performance.timeOrigin);

/** Reads the real-time clock, or the monotonic one, which also stands for the two of CPU time. */
function now(clock: number): bigint {
  return nanoseconds(performance.now()) + (clock === 0 ? origin : 0n);
}

const isClock = (clock: number) => clock <= 3;

interface Subscription {
  userdata: bigint;
  type: number;
  /** The descriptor or the clock. */
  id: number;
  deadline: bigint;
}

function readSubscription(address: number): Subscription {
  const memory = view();
  const id = memory.getUint32(address + 16, true);
  const isAbsolute = memory.getUint16(address + 40, true) & 1;
  return {
    userdata: memory.getBigUint64(address, true),
    type: memory.getUint8(address + 8),
    id,
    deadline: memory.getBigUint64(address + 24, true) + (isAbsolute ? 0n : now(id)),
  };
}

/** Returns a subscription's event, or nothing if that has not happened within a wait. */
function check({ userdata, type, id, deadline }: Subscription, wait: bigint): Uint8Array | undefined {
  const event = new Uint8Array(eventSize);
  const fields = new DataView(event.buffer);
  fields.setBigUint64(0, userdata, true);
  event[10] = type;
  if (type === clockEvent && !isClock(id)) {
    event[8] = invalid;
  } else if (type === clockEvent) {
    if (now(id) < deadline) return undefined;
  } else if (type !== writeEvent && buffered(id)) {
    fields.setUint32(16, buffered(id), true);
  } else {
    const { errno, data } = call('ready', [id, Number(type === writeEvent), wait]);
    if (errno === notYet) return undefined;
    event[8] = errno;
    event.set(data, 16);
  }
  return event;
}

/** Waits a little, for the first deadline or for a descriptor. Each wait is short, so that the program can be paused. */
function idle(subscriptions: Subscription[]): void {
  let wait = 1n << 62n;
  for (const { type, id, deadline } of subscriptions) {
    const left = deadline - now(id) - spinTime;
    if (type === clockEvent && left < wait) wait = left;
  }
  if (wait <= 0n) return;
  const descriptor = subscriptions.find(({ type }) => type !== clockEvent);
  if (descriptor) check(descriptor, wait);
  else call('sleep', [wait]);
}

export const timeCalls = {
  clock_res_get(clock: number, result: number): number {
    if (!isClock(clock)) return invalid;
    view().setBigUint64(result, resolution, true);
    return 0;
  },
  clock_time_get(clock: number, _precision: bigint, result: number): number {
    if (!isClock(clock)) return invalid;
    view().setBigUint64(result, now(clock), true);
    return 0;
  },
  poll_oneoff(input: number, output: number, count: number, result: number): number {
    const subscriptions = Array.from({ length: count }, (_, i) => readSubscription(input + i * subscriptionSize));
    if (count === 0 || subscriptions.some(({ type }) => type > writeEvent)) return invalid;
    // A clock whose time is up counts only if no descriptor is ready, as poll and select expect.
    const descriptors = subscriptions.filter(({ type }) => type !== clockEvent);
    const clocks = subscriptions.filter(({ type }) => type === clockEvent);
    for (; ; idle(subscriptions)) {
      let events = descriptors.flatMap((subscription) => check(subscription, 0n) ?? []);
      if (events.length === 0) events = clocks.flatMap((subscription) => check(subscription, 0n) ?? []);
      if (events.length === 0) continue;
      for (const [i, event] of events.entries()) bytes(output + i * eventSize, eventSize).set(event);
      view().setUint32(result, events.length, true);
      return 0;
    }
  },
};
