// The worker's side of the bridge: it runs the Go core and gives it the `wasmscopeHost` object.
import 'go-wasm-exec';
import type { Answer, Get } from './download';
import {
  type Call,
  describeError,
  type FromWorker,
  PendingCalls,
  type Post,
  type ToWorker,
  transferable,
} from './protocol';
import { Shared, type Source } from './source';

type Dispatch = (id: number, method: string, json: string) => void;

/** 64 MiB, which costs nothing until it is used. Each later growth can set off JavaScript's collector. */
const firstPages = 1024;

/** Returns the worker's handlers for messages and for uncaught errors. */
export function hostCore(post: Post<FromWorker>, get: (request: Get) => Promise<Answer>) {
  const shared = new Map<number, Shared>();
  const sources = new Map<number, Source>();
  let lastSource = 0;
  const asked = new PendingCalls();
  const early: Call[] = [];
  let dispatch: Dispatch | undefined;
  let memory: WebAssembly.Memory;

  const host = {
    listen: (listener: Dispatch) => {
      dispatch = listener;
    },
    reply: (id: number, json: string, error: string) => post({ kind: 'reply', id, json, error }),
    emit: (method: string, json: string) => post({ kind: 'call', method, json }),
    ask: (method: string, json: string) => asked.send(post, method, json),
    shared: (handle: number) => shared.get(handle)?.open() ?? null,
    open: (source: Source) => {
      sources.set(++lastSource, source);
      return lastSource;
    },
    close: (id: number) => {
      sources.get(id)?.close();
      sources.delete(id);
    },
    readFailure: '',
    get,
  };
  Object.assign(globalThis, { wasmscopeHost: host });

  /** Go calls this directly, and cannot catch what it throws. */
  function copy(id: number, offset: number, length: number, address: number): number {
    try {
      const bytes = (sources.get(id) as Source).read(offset, length >>> 0);
      new Uint8Array(memory.buffer).set(bytes, address >>> 0);
      return bytes.length;
    } catch (error) {
      host.readFailure = describeError(error);
      return -1;
    }
  }

  function crash(cause: unknown): void {
    const kept = new Map([...shared].map(([handle, { bytes }]) => [handle, bytes]));
    post({ kind: 'crash', reason: describeError(cause), shared: kept }, transferable(kept.values()));
  }

  async function start(module: WebAssembly.Module): Promise<void> {
    const go = new Go();
    // The core writes nothing but its last words: the cause, then the stacks.
    let lastWords = '';
    fs.writeSync = (_, bytes) => {
      lastWords += new TextDecoder().decode(bytes);
      return bytes.length;
    };
    const instance = new WebAssembly.Instance(module, { ...go.importObject, wasmscope: { copy } });
    memory = instance.exports.mem as WebAssembly.Memory;
    memory.grow(firstPages);
    // Running returns here as soon as Go's main function blocks, with its methods registered.
    const exited = go.run(instance);
    for (const call of early.splice(0)) deliver(call);
    await exited;
    console.error(lastWords);
    throw new Error(lastWords.trim().split('\n')[0] || 'it exited');
  }

  function deliver(call: Call): void {
    if (dispatch) dispatch(call.id ?? 0, call.method, call.json);
    else early.push(call);
  }

  function receive(message: ToWorker): void {
    if (message.kind === 'call') deliver(message);
    else if (message.kind === 'reply') asked.settle(message);
    else if (message.kind === 'share') shared.set(message.handle, new Shared(message.bytes));
    else if (message.kind === 'start') start(message.module).catch(crash);
    // An early call may still name the handle.
    else if (early.length === 0) release(message.handle);
  }

  function release(handle: number): void {
    shared.get(handle)?.close();
    shared.delete(handle);
  }

  return { receive, crash };
}
