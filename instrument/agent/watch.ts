// The watched ranges of one memory, and the exact test of whether a write changed one.
import { ask } from './ask';
import { toBase64 } from './bytes';
import type { Change, Watch } from './protocol';
import type { Space } from './space';
import type { Twin } from './twin';

/** The widest store. The hull starts this much early, since the twin tests only where a store begins. */
const widestStore = 16;

interface Range {
  id: number;
  start: number;
  end: number;
  /** The bytes as last seen. */
  known: Uint8Array;
  filter?: Filter;
}

/** A watchpoint's condition. It is false only where the debugger would find it so. */
type Filter = (memories: WebAssembly.Memory[]) => boolean;

const filters = new Map<string | undefined, Filter>();

export function keepFilter(text: string, filter: Filter): void {
  filters.set(text, filter);
}

type Bounds = [start: number, end: number];

/** Sorts ranges and joins the closest, until there are no more than `most`. */
function join(ranges: Range[], most: number): Bounds[] {
  const sorted = ranges.toSorted((a, b) => a.start - b.start);
  let reach = 0;
  const gaps = sorted.map(({ start, end }, index) => {
    const gap = { index, size: index === 0 ? Number.POSITIVE_INFINITY : start - reach };
    reach = Math.max(reach, end);
    return gap;
  });
  const firsts = new Set(
    gaps
      .sort((a, b) => b.size - a.size)
      .slice(0, most)
      .map((gap) => gap.index),
  );
  const joined: Bounds[] = [];
  for (const [index, { start, end }] of sorted.entries()) {
    const last = joined.at(-1);
    if (last && !firsts.has(index)) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

export class Watcher {
  private ranges: Range[] = [];
  private changes: Change[] = [];
  private writeStart = 0;
  private writeEnd = 0;
  /** Whether this thread has begun a watched write that the debugger has yet to hear of. */
  writing = false;
  muted = false;

  constructor(private readonly space: Space) {}

  set(watches: Watch[]): void {
    const { space } = this;
    const mine = (watch: Watch): boolean =>
      watch.space ? watch.space === space.id : space.twins.some((twin) => twin.id === watch.twin);
    this.ranges = watches
      .filter((watch) => mine(watch) && space.reaches(watch.start + watch.size))
      .map(({ id, start, size, filter }) => ({
        id,
        start,
        end: start + size,
        known: this.ranges.find((range) => range.id === id)?.known ?? space.bytes.slice(start, start + size),
        filter: filters.get(filter),
      }));
    for (const twin of space.twins) if (twin.manifest.watch) this.arm(twin);
  }

  private arm(twin: Twin): void {
    let slots = 0;
    while (twin.global(`start${slots}`)) slots++;
    const joined = join(this.ranges, slots);
    for (let slot = 0; slot < slots; slot++) {
      const [start, end] = joined[slot] ?? [-1, 0];
      twin.setAddress(`start${slot}`, start);
      twin.setAddress(`last${slot}`, end - 1);
    }
    const start = (joined[0]?.[0] ?? 0) - widestStore;
    twin.setAddress('hullStart', start);
    twin.setAddress('hullSize', joined.length ? Math.max(...joined.map(([, end]) => end)) - start : 0);
    this.expectTask();
  }

  private expectTask(): void {
    for (const twin of this.space.twins) {
      const newTask = twin.global('newTask');
      if (newTask) newTask.value = this.ranges.length ? 1 : 0;
    }
  }

  /** Notes the bytes between two addresses as they are now, and lists how they changed unless `quietly`. */
  private compare(start: number, end: number, byJavaScript: boolean, quietly = false): void {
    for (const range of this.ranges) {
      let from = Math.max(start, range.start);
      let to = Math.min(end, range.end);
      if (from >= to || !this.space.reaches(to)) continue;
      const { bytes } = this.space;
      while (from < to && bytes[from] === range.known[from - range.start]) from++;
      while (from < to && bytes[to - 1] === range.known[to - 1 - range.start]) to--;
      if (from === to) continue;
      const now = bytes.slice(from, to);
      if (!quietly && !this.muted && (range.filter?.([this.space.memory]) ?? true)) {
        const old = toBase64(range.known.subarray(from - range.start, to - range.start));
        this.changes.push({ id: range.id, address: from, old, new: toBase64(now), byJavaScript });
      }
      range.known.set(now, from - range.start);
    }
  }

  /** Takes a change as no news: the debugger or the agent made it. */
  accept(start: number, end: number): void {
    if (this.ranges.length) this.compare(start, end, false, true);
  }

  beforeWrite(address: number, size: number): void {
    this.writing = true;
    this.writeStart = address;
    this.writeEnd = address + size;
    // In shared memory a difference is most likely another thread's write, which that thread reports.
    this.compare(address, this.writeEnd, true, this.isShared());
  }

  afterWrite(): void {
    this.compare(this.writeStart, this.writeEnd, false);
    this.report();
    this.writing = false;
  }

  crossed(twin: Twin): void {
    const newTask = twin.global('newTask');
    if (newTask?.value) {
      newTask.value = 0;
      void Promise.resolve().then(() => this.expectTask());
    }
    this.compare(0, Number.POSITIVE_INFINITY, true);
    this.report();
  }

  private isShared(): boolean {
    return this.space.twins[0]?.manifest.shared ?? false;
  }

  private report(): void {
    if (this.changes.length) ask({ kind: 'write', changes: this.changes.splice(0), shared: this.isShared() });
  }
}
