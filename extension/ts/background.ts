// The service worker owns each tab's debugger attachment. An attachment outlives DevTools, and a
// leftover breakpoint would freeze the page; only here can DevTools' closing be seen, as its port disconnects.
import { describeError } from '../../wasm_exec/ts/protocol';
import type { Call, Frame } from './renewal';

/** Asks for a new attachment in place of any other, and for some first calls on it. */
export interface AttachRequest {
  id: number;
  calls: Call[];
}

/** Asks for a call to be made after the requests before it. It gets no answer. */
export interface CallRequest {
  call: Call;
}

/** It has the frame only if there were calls, and then comes once the tab has got to them. */
export interface AttachAnswer {
  id: number;
  frame?: Frame;
  error?: string;
}

const protocolVersion = '1.3';

/** The port whose attachment each tab has, so that a closing DevTools cannot detach its successor. */
const owners = new Map<number, chrome.runtime.Port>();

/** Detaching fails when there is nothing to detach, which is as good. */
function detach(tabId: number): void {
  chrome.debugger.detach({ tabId }).catch(() => {});
}

function sendTo(tabId: number, { method, params }: Call): Promise<unknown> {
  return chrome.debugger.sendCommand({ tabId }, method, params);
}

/** Chrome carries out these steps in order. Waiting between them would let the page run unwatched. */
async function attach(tabId: number, calls: Call[]): Promise<Frame | undefined> {
  detach(tabId);
  const attached = chrome.debugger.attach({ tabId }, protocolVersion);
  const send = (call: Call) => sendTo(tabId, call);
  const tree = calls.length > 0 ? send({ method: 'Page.getFrameTree' }) : undefined;
  const sent = calls.map(send);
  // Some calls take a faster way to a busy page, and fail if they overtake Debugger.enable.
  void Promise.allSettled(sent).then((outcomes) =>
    Promise.allSettled(calls.filter((_, i) => outcomes[i]?.status === 'rejected').map(send)),
  );
  const [, reply] = await Promise.all([attached, tree]);
  return (reply as { frameTree: { frame: Frame } } | undefined)?.frameTree.frame;
}

chrome.runtime.onConnect.addListener((port) => {
  const tabId = Number(port.name);
  port.onMessage.addListener((request: AttachRequest | CallRequest) => {
    if ('call' in request) {
      sendTo(tabId, request.call).catch(() => {}); // It may have been meant for an attachment that has ended.
      return;
    }
    const { id, calls } = request;
    owners.set(tabId, port);
    attach(tabId, calls)
      .then(
        (frame): AttachAnswer => ({ id, frame }),
        (error): AttachAnswer => ({ id, error: describeError(error) }),
      )
      .then((answer) => port.postMessage(answer))
      .catch(() => {}); // The port has closed meanwhile.
  });
  port.onDisconnect.addListener(() => {
    if (owners.get(tabId) !== port) return;
    owners.delete(tabId);
    detach(tabId);
  });
});
