// Passes protocol messages to the core in order. Those of a hot breakpoint go in batches, since a call costs more
// than such a message does.
import type { Core } from '../../wasm_exec/ts/core';
import type { ProtocolEvent } from './renewal';

const batchMs = 10;

type Message = ProtocolEvent | { id: number; sessionId?: string };

function reportsHit(message: Message): boolean {
  if ('id' in message) return false;
  const { method, params } = message;
  return method === 'Runtime.bindingCalled' || (method === 'Debugger.scriptParsed' && !params?.url);
}

export class Outbox {
  #core: Core;
  #hits: Message[] = [];

  constructor(core: Core) {
    this.#core = core;
  }

  put(message: Message): void {
    if (!reportsHit(message)) {
      this.flush();
      this.#core.notify('tab.receive', message);
    } else if (this.#hits.push(message) === 1) {
      setTimeout(() => this.flush(), batchMs);
    }
  }

  flush(): void {
    if (this.#hits.length > 0) this.#core.notify('tab.receiveAll', this.#hits.splice(0));
  }
}
