// Counts the live blocks of a memory by the stack that allocated them, and finds those that nothing points to.
import * as layout from './block';
import type { Block, Group } from './protocol';
import type { Space } from './space';
import { calledByJavaScript } from './stacks';

/** Yields every block in order of address. Blocks are found by their headers, so those of all threads are among them. */
function* allBlocks(space: Space): Generator<[header: number, block: Block]> {
  space.renew();
  const { words, bytes } = space;
  for (let at = 8; at + layout.headerSize <= bytes.length; at += 8) {
    if (!layout.isHeader(words, at)) continue;
    const block = layout.readBlock(words, at);
    if (bytes[at + layout.headerSize] !== layout.poison || layout.outerEnd(block) > bytes.length) continue;
    yield [at, block];
    at = layout.outerEnd(block) - 8;
  }
}

function group(blocks: Iterable<Block>): Group[] {
  const groups = new Map<number, Group>();
  for (const { allocated, size } of blocks) {
    const found = groups.get(allocated) ?? { allocated, bytes: 0, count: 0 };
    found.bytes += size;
    found.count++;
    groups.set(allocated, found);
  }
  return [...groups.values()];
}

export function liveBlocks(space: Space): Group[] {
  return group([...allBlocks(space)].map(([, block]) => block).filter((block) => !block.freed));
}

/** Any word outside the blocks and the dead stack counts as a pointer, and so does any in a block that is reached. */
export function lostBlocks(space: Space, is64: boolean, roots: number[], dead: [number, number]): Group[] {
  const all = [...allBlocks(space)];
  const live = all.map(([, block]) => block).filter((block) => !block.freed);
  const lost = new Set(live);
  const reached: Block[] = [];
  const { words } = space;
  const lowest = live[0]?.start ?? 0;

  function mark(pointer: number): void {
    let low = 0;
    for (let high = live.length; high - low > 1; ) {
      const middle = (low + high) >>> 1;
      if ((live[middle]?.start ?? 0) <= pointer) low = middle;
      else high = middle;
    }
    const block = live[low];
    if (block && pointer >= block.start && pointer <= block.start + block.size && lost.delete(block))
      reached.push(block);
  }

  function scan(start: number, end: number): void {
    const step = is64 ? 2 : 1;
    for (let i = Math.ceil(start / 4 / step) * step; i + step <= end / 4; i += step) {
      const pointer = (words[i] ?? 0) + (is64 ? (words[i + 1] ?? 0) * 2 ** 32 : 0);
      if (pointer >= lowest) mark(pointer);
    }
  }

  function scanRoots(start: number, end: number): void {
    scan(start, Math.min(end, dead[0]));
    scan(Math.max(start, dead[1]), end);
  }

  for (const root of roots) mark(root);
  for (const block of live) if (block.allocated & calledByJavaScript) mark(block.start);
  let from = 0;
  for (const [header, block] of all) {
    scanRoots(from, header);
    from = layout.outerEnd(block);
  }
  scanRoots(from, space.bytes.length);
  for (let block = reached.pop(); block; block = reached.pop()) scan(block.start, block.start + block.size);
  return group(lost);
}
