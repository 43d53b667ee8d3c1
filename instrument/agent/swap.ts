// Makes the program instantiate a module's twin. It still compiles the module itself, and keeps that, so its
// reflection, caching and messages to workers are unchanged, and V8 tells the debugger of it as usual.
import { ask, isListening } from './ask';
import { concatenate, fromBase64 } from './bytes';
import { adopt, setWatches } from './program';
import type { Plan } from './protocol';
import { callSites, setAgentNumber } from './stacks';

type Imports = WebAssembly.Imports | undefined;
type Compile<Source> = (source: Source, options?: object) => Promise<WebAssembly.Module>;

const { Instance, Module, instantiate } = WebAssembly;
const compile: Compile<BufferSource> = WebAssembly.compile;
const compileStreaming: Compile<Response | PromiseLike<Response>> | undefined = WebAssembly.compileStreaming;

interface Swap {
  plan: Plan;
  bytes?: Uint8Array<ArrayBuffer>;
  compiled?: WebAssembly.Module;
}

const swaps = new WeakMap<WebAssembly.Module, Swap | undefined>();
const received: Uint8Array[] = [];

export function receive(base64: string): void {
  received.push(fromBase64(base64));
}

function swapFor(module: WebAssembly.Module): Swap | undefined {
  if (!(module instanceof Module) || !isListening()) return undefined;
  if (swaps.has(module)) return swaps.get(module);
  // V8 announces a module again when it is cloned, which tells the debugger which one is meant.
  globalThis.structuredClone?.(module);
  const plan = ask({ kind: 'instantiate', exports: Module.exports(module).map(({ name }) => name) }) as
    | Plan
    | undefined;
  const parts = received.splice(0);
  let swap: Swap | undefined;
  if (plan) {
    // The twin ends with the header of a name section. The names are here already, and may run to megabytes.
    const [names] = Module.customSections(module, 'name');
    swap = { plan, bytes: concatenate([...parts, new Uint8Array(names ?? new ArrayBuffer(0))]) };
    setAgentNumber(plan.agent);
    setWatches(plan.watches);
  }
  swaps.set(module, swap);
  return swap;
}

function giveUp(instance: WebAssembly.Instance, error: unknown): WebAssembly.Instance {
  ask({ kind: 'unchecked', reason: String(error) });
  return instance;
}

// Where the twin fails the module itself is tried, so that an error of the program's is the one that it would have had.
function instantiateNow(module: WebAssembly.Module, imports: Imports): WebAssembly.Instance {
  const swap = swapFor(module);
  if (!swap) return new Instance(module, imports);
  let instance: WebAssembly.Instance;
  try {
    swap.compiled ??= new Module(swap.bytes ?? new Uint8Array());
    swap.bytes = undefined;
    instance = new Instance(swap.compiled, imports);
  } catch (error) {
    return giveUp(new Instance(module, imports), error);
  }
  adopt(instance, swap.plan);
  return instance;
}

async function instantiateLater(
  module: WebAssembly.Module,
  imports: Imports,
  options?: object,
): Promise<WebAssembly.Instance> {
  const swap = swapFor(module);
  if (!swap) return instantiate(module, imports);
  let instance: WebAssembly.Instance;
  try {
    swap.compiled ??= await compile(swap.bytes ?? new Uint8Array(), options);
    swap.bytes = undefined;
    instance = await instantiate(swap.compiled, imports);
  } catch (error) {
    return giveUp(await instantiate(module, imports), error);
  }
  adopt(instance, swap.plan);
  return instance;
}

async function compileAndInstantiate(
  compiling: Promise<WebAssembly.Module>,
  imports: Imports,
  options?: object,
): Promise<WebAssembly.WebAssemblyInstantiatedSource> {
  const module = await compiling;
  return { module, instance: await instantiateLater(module, imports, options) };
}

/** Node has modules of its own, such as its HTTP parser. The first three frames are the agent's own. */
const calledByNode = (): boolean => callSites(4)[3]?.getFileName()?.startsWith('node:') ?? false;

export function interceptInstantiation(): void {
  WebAssembly.Instance = new Proxy(Instance, {
    construct: (target, values: [WebAssembly.Module, Imports], derived) =>
      calledByNode() || derived !== WebAssembly.Instance
        ? Reflect.construct(target, values, derived)
        : instantiateNow(...values),
  });
  WebAssembly.instantiate = new Proxy(instantiate, {
    apply(target, self, values: [BufferSource | WebAssembly.Module, Imports, object?]) {
      const [source, imports, options] = values;
      if (calledByNode()) return Reflect.apply(target, self, values);
      if (source instanceof Module) return instantiateLater(source, imports);
      return compileAndInstantiate(compile(source as BufferSource, options), imports, options);
    },
  });
  if (!compileStreaming) return;
  WebAssembly.instantiateStreaming = new Proxy(WebAssembly.instantiateStreaming, {
    apply: (_, __, [source, imports, options]: [Response, Imports, object?]) =>
      compileAndInstantiate(compileStreaming(source, options), imports, options),
  });
}
