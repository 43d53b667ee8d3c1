// Carries the core's DevTools protocol messages over chrome.debugger.
import type { Core } from '../../wasm_exec/ts/core';
import { describeError } from '../../wasm_exec/ts/protocol';
import type { AttachAnswer, AttachRequest, CallRequest } from './background';
import { Outbox } from './outbox';
import { type Call, type Frame, type ProtocolEvent, Renewal } from './renewal';

interface Command extends ProtocolEvent {
  id: number;
}

/** Chrome passes on the protocol's error object as JSON in a message. */
function protocolError(error: unknown): unknown {
  const message = describeError(error);
  try {
    return JSON.parse(message);
  } catch {
    return { message };
  }
}

/** An attachment lasts as long as its port to the service worker. */
class Attachment {
  renewal: Renewal | undefined;
  #port: chrome.runtime.Port;
  #lastId = 0;
  #awaited = new Map<number, (answer: Omit<AttachAnswer, 'id'>) => void>();

  /** `lost` is told when the service worker has stopped. */
  constructor(tabId: number, lost: (reason: string) => void) {
    this.#port = chrome.runtime.connect({ name: String(tabId) });
    this.#port.onMessage.addListener((answer: AttachAnswer) => {
      this.#awaited.get(answer.id)?.(answer);
      this.#awaited.delete(answer.id);
    });
    this.#port.onDisconnect.addListener(() => {
      const error = chrome.runtime.lastError?.message ?? 'the service worker stopped';
      for (const answer of this.#awaited.values()) answer({ error });
      lost(error);
    });
  }

  /** `failed` is told of a failure, unless a later request has replaced this one. */
  request(calls: Call[], failed?: (reason: string) => void): Promise<Frame | undefined> {
    const id = ++this.#lastId;
    this.#port.postMessage({ id, calls } satisfies AttachRequest);
    return new Promise((resolve, reject) => {
      this.#awaited.set(id, ({ frame, error }) => {
        if (!error) return resolve(frame);
        if (id === this.#lastId) failed?.(error);
        reject(new Error(error));
      });
    });
  }

  sendInTurn(call: Call): void {
    this.#port.postMessage({ call } satisfies CallRequest);
  }

  close(): void {
    this.#port.disconnect();
  }
}

export function serveAttachment(core: Core, tabId: number): void {
  let current: Attachment | undefined;
  // V8 reports each test of a condition as a script without a URL. The core only needs to know that there
  // was one since its last command, so these are the sessions for which it has been told.
  const evaluating = new Set<string | undefined>();

  const outbox = new Outbox(core);

  function detach(): void {
    outbox.flush();
    current?.close();
    current = undefined;
  }

  function lose(reason: string): void {
    outbox.flush();
    if (current) core.notify('tab.detached', reason);
    detach();
  }

  function send({ sessionId, method, params }: ProtocolEvent): Promise<unknown> {
    return chrome.debugger.sendCommand({ tabId, sessionId }, method, params);
  }

  core.on('tab.attach', async () => {
    if (!tabId) throw new Error('this DevTools window does not inspect a tab');
    detach();
    const opened = new Attachment(tabId, (reason) => {
      if (current !== opened) return;
      lose(reason);
      // Nobody would be left to end the attachment when DevTools closes.
      chrome.debugger.detach({ tabId }).catch(() => {});
    });
    current = opened;
    await opened.request([]);
    opened.renewal = new Renewal({
      send,
      reattach: (calls) => opened.request(calls, (reason) => current === opened && lose(reason)),
      sendInTurn: (call) => current === opened && opened.sendInTurn(call),
      deliver: (event) => current === opened && outbox.put(event),
      agentLost: () => current === opened && core.notify('extension.agentLost', null),
    });
  });
  core.on('tab.detach', detach);
  core.onCrash(detach);

  core.on<Command>('tab.send', async ({ id, sessionId, method, params }) => {
    const sentOn = current;
    evaluating.delete(sessionId);
    const reply =
      sentOn?.renewal && !sessionId ? sentOn.renewal.send({ method, params }) : send({ sessionId, method, params });
    const outcome = await reply.then(
      (result) => ({ result: result ?? {} }),
      (error) => ({ error: protocolError(error) }),
    );
    if (current === sentOn) outbox.put({ id, sessionId, ...outcome });
  });

  // The bytes stay out of the core's memory, which never shrinks.
  core.on<{ sessionId: string; scriptId: string }>('tab.scriptBytes', async ({ sessionId, scriptId }) => {
    const reply = await send({
      sessionId: sessionId || undefined,
      method: 'Debugger.getScriptSource',
      params: { scriptId },
    });
    const { bytecode } = reply as { bytecode: string };
    return core.share(Uint8Array.fromBase64(bytecode).buffer);
  });
  core.on<number>('tab.release', (handle) => core.release(handle));

  chrome.debugger.onEvent.addListener((source, method, params) => {
    if (source.tabId !== tabId) return;
    const event: ProtocolEvent = { sessionId: source.sessionId, method, params: { ...params } };
    if (method === 'Debugger.scriptParsed' && !event.params?.url && event.params?.buildId) {
      event.params = { buildId: event.params.buildId }; // It stands for a hit that is counted.
    } else if (method === 'Debugger.scriptParsed' && !event.params?.url) {
      if (evaluating.has(source.sessionId)) return;
      evaluating.add(source.sessionId);
    }
    current?.renewal?.receive(event);
  });
  chrome.debugger.onDetach.addListener((source, reason) => {
    if (source.tabId === tabId) lose(reason);
  });
}
