// The page's side of the bridge to the Go core.
import {
  type Bytes,
  type Call,
  describeError,
  type FromWorker,
  PendingCalls,
  type Post,
  type ToWorker,
  transferable,
} from './protocol';

/** After this many crashes within the window, the core stays down instead of restarting for ever. */
const maxCrashes = 3;
const crashWindowMs = 60_000;

export interface Thread {
  post: Post<ToWorker>;
  terminate(): void;
}

/** What differs between a browser and Node. */
export interface Platform {
  compile(): Promise<WebAssembly.Module>;
  spawn(receive: (message: FromWorker) => void, fail: (reason: string) => void): Thread;
}

export interface Crash {
  reason: string;
  /** Whether a new core is starting. It knows nothing but the shared bytes. */
  restarted: boolean;
}

/** The Go core, running in a worker of its own. Calls may be made at once: they wait for it to start. */
export class Core {
  #platform: Platform;
  #module: Promise<WebAssembly.Module> | undefined;
  #thread: Thread | undefined;
  #stopped = '';
  #calls = new PendingCalls();
  #handlers = new Map<string, (data: never) => unknown>();
  #crashListeners: ((crash: Crash) => void)[] = [];
  #crashTimes: number[] = [];
  #lastHandle = 0;

  constructor(platform: Platform) {
    this.#platform = platform;
    this.#start();
  }

  /** Calls a method that Go registered with `handle`. */
  async call<Result = void>(method: string, params: unknown = null): Promise<Result> {
    if (!this.#thread) throw new Error(this.#stopped);
    return JSON.parse(await this.#calls.send(this.#thread.post, method, JSON.stringify(params)));
  }

  /** Like `call`, without a reply. */
  notify(method: string, params: unknown = null): void {
    this.#thread?.post({ kind: 'call', method, json: JSON.stringify(params) });
  }

  /** Sets the one handler of what Go sends with `emit` or `ask`. Its result answers `ask`. */
  on<Data>(method: string, handler: (data: Data) => unknown): void {
    this.#handlers.set(method, handler);
  }

  onCrash(listener: (crash: Crash) => void): void {
    this.#crashListeners.push(listener);
  }

  /** Gives bytes to the core without copying (a buffer is detached), and returns their handle for use in params. */
  share(bytes: Bytes): number {
    this.#share(++this.#lastHandle, bytes);
    return this.#lastHandle;
  }

  /** Retires a handle. The bytes are freed once Go no longer reads them either. */
  release(handle: number): void {
    this.#thread?.post({ kind: 'release', handle });
  }

  dispose(): void {
    this.#stop('wasmscope has been shut down');
  }

  #share(handle: number, bytes: Bytes): void {
    this.#thread?.post({ kind: 'share', handle, bytes }, transferable([bytes]));
  }

  #start(): void {
    const receive = (message: FromWorker) => thread === this.#thread && this.#receive(thread, message);
    const fail = (reason: string) => receive({ kind: 'crash', reason, shared: new Map() });
    const thread: Thread = this.#platform.spawn(receive, fail);
    this.#thread = thread;
    // The worker boots while this thread compiles.
    this.#module ??= this.#platform.compile();
    this.#module.then(
      (module) => thread.post({ kind: 'start', module }),
      (error) => fail(describeError(error)),
    );
  }

  #stop(reason: string): void {
    this.#thread?.terminate();
    this.#thread = undefined;
    this.#stopped = reason;
    this.#calls.failAll(reason);
  }

  #receive(thread: Thread, message: FromWorker): void {
    if (message.kind === 'reply') this.#calls.settle(message);
    else if (message.kind === 'call') void this.#answer(thread, message);
    else this.#recover(message.reason, message.shared);
  }

  async #answer(thread: Thread, { id, method, json }: Call): Promise<void> {
    const handler = this.#handlers.get(method);
    if (id === undefined) return void handler?.(JSON.parse(json) as never);
    try {
      if (!handler) throw new Error(`nothing answers ${method}`);
      const result = await handler(JSON.parse(json) as never);
      thread.post({ kind: 'reply', id, json: JSON.stringify(result ?? null), error: '' });
    } catch (error) {
      thread.post({ kind: 'reply', id, json: '', error: describeError(error) });
    }
  }

  #recover(reason: string, shared: Map<number, Bytes>): void {
    this.#stop(`wasmscope's core crashed: ${reason}`);
    const now = Date.now();
    this.#crashTimes = [...this.#crashTimes.filter((time) => now - time < crashWindowMs), now];
    const restarted = this.#crashTimes.length < maxCrashes;
    if (restarted) {
      this.#start();
      for (const [handle, bytes] of shared) this.#share(handle, bytes);
    }
    for (const listener of this.#crashListeners) listener({ reason, restarted });
  }
}
