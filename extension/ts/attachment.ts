// Carries the core's DevTools protocol messages over chrome.debugger.
import type { Core } from '../../wasm_exec/ts/core';
import { describeError } from '../../wasm_exec/ts/protocol';

interface Command {
  id: number;
  sessionId?: string;
  method: string;
  params?: Record<string, unknown>;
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

export function serveAttachment(core: Core, tabId: number): void {
  /** The attachment lasts as long as this port to the service worker. */
  let port: chrome.runtime.Port | undefined;

  function detach(): void {
    port?.disconnect();
    port = undefined;
  }

  function lose(reason: string): void {
    if (port) core.notify('tab.detached', reason);
    detach();
  }

  core.on('tab.attach', () => {
    if (!tabId) throw new Error('this DevTools window does not inspect a tab');
    detach();
    const opened = chrome.runtime.connect({ name: String(tabId) });
    port = opened;
    return new Promise<void>((resolve, reject) => {
      opened.onMessage.addListener(({ error }) => (error ? reject(new Error(error)) : resolve()));
      opened.onDisconnect.addListener(() => {
        const reason = chrome.runtime.lastError?.message ?? 'the service worker stopped';
        reject(new Error(reason));
        if (port !== opened) return;
        lose(reason);
        // Nobody would be left to end the attachment when DevTools closes.
        chrome.debugger.detach({ tabId }).catch(() => {});
      });
    });
  });
  core.on('tab.detach', detach);
  core.onCrash(detach);

  core.on<Command>('tab.send', async ({ id, sessionId, method, params }) => {
    const sentOn = port;
    const outcome = await chrome.debugger.sendCommand({ tabId, sessionId }, method, params).then(
      (result) => ({ result: result ?? {} }),
      (error) => ({ error: protocolError(error) }),
    );
    if (port === sentOn) core.notify('tab.receive', { id, sessionId, ...outcome });
  });

  // The bytes stay out of the core's memory, which never shrinks.
  core.on<{ sessionId: string; scriptId: string }>('tab.scriptBytes', async ({ sessionId, scriptId }) => {
    const session = { tabId, sessionId: sessionId || undefined };
    const reply = await chrome.debugger.sendCommand(session, 'Debugger.getScriptSource', { scriptId });
    const { bytecode } = reply as { bytecode: string };
    return core.share(Uint8Array.fromBase64(bytecode).buffer);
  });
  core.on<number>('tab.release', (handle) => core.release(handle));

  chrome.debugger.onEvent.addListener((source, method, params) => {
    if (port && source.tabId === tabId) core.notify('tab.receive', { sessionId: source.sessionId, method, params });
  });
  chrome.debugger.onDetach.addListener((source, reason) => {
    if (source.tabId === tabId) lose(reason);
  });
}
