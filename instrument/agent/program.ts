// Joins each new instance to the checks of its memory.
import { ask } from './ask';
import { fromBase64 } from './bytes';
import { Checker } from './checker';
import { Heap } from './heap';
import type { Hooks, Plan, Watches } from './protocol';
import { Space } from './space';
import { Twin } from './twin';
import { Watcher } from './watch';

const { Instance, Module } = WebAssembly;

/** The checks of one memory. */
export interface Program {
  space: Space;
  watcher: Watcher;
  checker: Checker;
  heaps: Heap[];
}

/** Weak, so that an instance that the page drops can be collected. */
const byMemory = new WeakMap<WebAssembly.Memory, Program>();
let known: WeakRef<Program>[] = [];
let lastSpace = 0;
let watches: Watches = { version: 0, ranges: [] };
let hookModule: WebAssembly.Module | undefined;

export function programs(): Program[] {
  known = known.filter((reference) => reference.deref());
  return known.flatMap((reference) => reference.deref() ?? []);
}

export const programOf = (memory: WebAssembly.Memory): Program | undefined => byMemory.get(memory);

export function setWatches(list: Watches): void {
  if (list.version < watches.version) return;
  watches = list;
  for (const { watcher } of programs()) watcher.set(watches.ranges);
}

/**
 * Prepares for a call that the user makes at a pause, whose writes are no hits of a watchpoint. The function
 * that it returns ends that. It takes whether the call's writes have been undone.
 */
export function beginCall({ space, watcher, heaps }: Program): (undone: boolean) => void {
  const twins = space.twins.map((twin) => twin.checkpoint());
  const quarantines = heaps.map((heap) => heap.checkpoint());
  const { muted, writing } = watcher;
  watcher.muted = true;
  return (undone) => {
    for (const restore of undone ? [...twins, ...quarantines] : twins) restore();
    watcher.accept(0, Number.POSITIVE_INFINITY);
    Object.assign(watcher, { muted, writing });
  };
}

function join(twin: Twin): Program {
  let program = byMemory.get(twin.memory);
  if (!program) {
    const space = new Space(++lastSpace, twin.memory);
    program = { space, watcher: new Watcher(space), checker: new Checker(space, twin), heaps: [] };
    byMemory.set(twin.memory, program);
    known.push(new WeakRef(program));
  }
  program.space.twins.push(twin);
  return program;
}

function hooksFor(twin: Twin, { space, watcher, checker, heaps }: Program): Hooks {
  const floor = Math.max(checker.stackTop, twin.manifest.staticEnd);
  const heap = twin.manifest.heap && new Heap(space, twin, watcher, checker.clean, floor);
  if (heap) heaps.push(heap);
  return {
    beforeWrite: (address, size) => watcher.beforeWrite(address, size),
    afterWrite: () => watcher.afterWrite(),
    crossed: () => watcher.crossed(twin),
    access: (base, offset, size, flags) => checker.access(base + offset, size, flags),
    range: (address, size, flags) => checker.range(address, size, flags),
    stack: (lowered, previous) => checker.stack(twin, lowered, previous),
    exit: () => void ask({ kind: 'exit', space: space.id }),
    allocate: (context, size, alignment) => heap?.allocate(context, size, alignment) ?? 0,
    allocateZeroed: (context, size, alignment, count) => heap?.allocateZeroed(context, size, alignment, count) ?? 0,
    allocateInto: (context, size, alignment, into) => heap?.allocateInto(context, size, alignment, into) ?? 0,
    reallocate: (context, size, alignment, pointer) => heap?.reallocate(context, size, alignment, pointer) ?? 0,
    free: (context, pointer) => heap?.free(context, pointer),
    usableSize: (_, pointer) => heap?.usableSize(pointer) ?? 0,
  };
}

/** Gives an instance of a twin its hooks, and runs its start function. */
export function adopt(instance: WebAssembly.Instance, plan: Plan): void {
  const twin = new Twin(instance, plan);
  const program = join(twin);
  const hooks = hooksFor(twin, program);
  hookModule ??= new Module(fromBase64(plan.manifest.hookModule) as BufferSource);
  const { exports } = new Instance(hookModule, { hooks: { ...hooks } });
  for (const [slot, name] of plan.manifest.hooks.entries()) twin.hooks.set(slot, exports[name]);
  const agentCalls = twin.global('agentCalls');
  if (agentCalls && !plan.manifest.heap) agentCalls.value = 1;
  twin.setAddress('deepest', twin.getAddress('stackPointer') ?? 0);
  // Emscripten's main just returns to JavaScript, and under Node the program then ends with the process.
  if (twin.manifest.hasMain && globalThis.process?.versions?.node) process.once('exit', hooks.exit);

  // Putting static data in place is no change of a variable.
  program.watcher.muted = plan.manifest.startIsLinkers;
  program.watcher.set(watches.ranges);
  twin.entry('start')?.(0, 0);
  program.watcher.muted = false;
}
