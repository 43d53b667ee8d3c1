// The agent: the JavaScript that runs in each thread of a program with checks, before the program's own.
import { answer, ask, hear, retire } from './ask';
import { poison } from './block';
import { liveBlocks, lostBlocks } from './census';
import { blockAround } from './heap';
import { beginCall, type Program, programOf, programs, setWatches } from './program';
import type { Block, Group, Question } from './protocol';
import { getAgentNumber } from './stacks';
import { interceptInstantiation, receive } from './swap';
import { keepFilter } from './watch';

const find = (id: number): Program | undefined => programs().find(({ space }) => space.id === id);

/** What the debugger and its WASI host call. */
const agent = {
  /** A debugger lists the agents that are its own, so that it takes no question that is meant for another. */
  hear(own?: number[]): (Question & { agent: number }) | { kind: 'foreign' } | null {
    if (own && !own.includes(getAgentNumber())) return { kind: 'foreign' };
    const question = hear();
    return question && { ...question, agent: getAgentNumber() };
  },
  answer,
  retire,
  receive,
  setWatches,
  keepFilter,
  identify: (memory: WebAssembly.Memory): { agent: number; space: number } => ({
    agent: getAgentNumber(),
    space: programOf(memory)?.space.id ?? 0,
  }),
  isWriting: (): boolean => programs().some(({ watcher }) => watcher.writing),
  accept(start: number, end: number): void {
    for (const { watcher } of programs()) watcher.accept(start, end);
  },
  /** The stack pointer of a memory's instance, which only memory checks export. */
  stackPointer: (memory: WebAssembly.Memory): WebAssembly.Global | undefined =>
    programOf(memory)?.space.twins[0]?.global('stackPointer'),
  beginCall(memory: WebAssembly.Memory): ((undone: boolean) => void) | undefined {
    const program = programOf(memory);
    return program && beginCall(program);
  },
  freedBlock(id: number, address: number): Block | null {
    const space = find(id)?.space;
    if (!space?.reaches(address + 1) || space.bytes[address] !== poison) return null;
    const block = blockAround(space, address);
    return block?.freed ? block : null;
  },
  /** For a host that knows when its program is done, and which results it holds. */
  exit(results: unknown[]): void {
    const roots = results.map((result) => (typeof result === 'bigint' ? Number(result) : Number(result) >>> 0));
    for (const { space } of programs()) {
      if (space.twins.some((twin) => twin.manifest.heap))
        ask({ kind: 'exit', space: space.id, roots: roots.filter((root) => root > 0 && Number.isSafeInteger(root)) });
    }
  },
  liveBlocks: (): Group[] => programs().flatMap(({ space }) => liveBlocks(space)),
  lostBlocks(id: number, roots: number[] | null): Group[] {
    const program = find(id);
    const is64 = program?.space.twins[0]?.manifest.is64 ?? false;
    return program ? lostBlocks(program.space, is64, roots ?? [], program.checker.deadStack()) : [];
  },
};

const key = Symbol.for('wasmscope');
if (!(key in globalThis)) {
  Object.defineProperty(globalThis, key, { value: agent });
  interceptInstantiation();
}
