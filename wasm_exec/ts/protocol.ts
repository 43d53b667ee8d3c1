// The messages between a page and the worker that runs the Go core. Values cross as JSON text, which Go reads directly.

/** Bytes that stay in JavaScript, for the core to read on demand. */
export type Bytes = ArrayBuffer | Blob;

/** A request in either direction. Without an id it gets no reply. */
export interface Call {
  kind: 'call';
  id?: number;
  method: string;
  json: string;
}

export interface Reply {
  kind: 'reply';
  id: number;
  json: string;
  error: string;
}

export type ToWorker =
  | Call
  | Reply
  | { kind: 'start'; module: WebAssembly.Module }
  | { kind: 'share'; handle: number; bytes: Bytes }
  | { kind: 'release'; handle: number };

/** A dying worker hands back the shared bytes, which its successor needs. */
export type FromWorker = Call | Reply | { kind: 'crash'; reason: string; shared: Map<number, Bytes> };

export type Post<Message> = (message: Message, transfer?: ArrayBuffer[]) => void;

export function transferable(all: Iterable<Bytes>): ArrayBuffer[] {
  return [...all].filter((bytes) => bytes instanceof ArrayBuffer);
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The calls that await a reply. */
export class PendingCalls {
  #lastId = 0;
  #waiting = new Map<number, { resolve(json: string): void; reject(error: Error): void }>();

  send(post: Post<Call>, method: string, json: string): Promise<string> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      post({ kind: 'call', id, method, json });
    });
  }

  settle({ id, json, error }: Reply): void {
    const call = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) call?.reject(new Error(error));
    else call?.resolve(json);
  }

  failAll(error: string): void {
    for (const id of this.#waiting.keys()) this.settle({ kind: 'reply', id, json: '', error });
  }
}
