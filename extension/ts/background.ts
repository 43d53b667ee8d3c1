// The service worker owns each tab's debugger attachment. An attachment outlives DevTools, and a
// leftover breakpoint would freeze the page; only here can DevTools' closing be seen, as its port disconnects.
import { describeError } from '../../wasm_exec/ts/protocol';

const protocolVersion = '1.3';

/** Attaching and detaching take turns, so that a closing DevTools cannot detach its successor. */
let turn: Promise<unknown> = Promise.resolve();

chrome.runtime.onConnect.addListener((port) => {
  const target = { tabId: Number(port.name) };
  // Detaching fails when there is nothing to detach, which is as good.
  const detach = () => chrome.debugger.detach(target).catch(() => {});

  turn = turn
    // A stopped service worker may have left an attachment behind.
    .then(detach)
    .then(() => chrome.debugger.attach(target, protocolVersion))
    .then(() => '', describeError)
    .then((error) => port.postMessage({ error }))
    .catch(() => {}); // The port has closed meanwhile.

  port.onDisconnect.addListener(() => {
    turn = turn.then(detach);
  });
});
