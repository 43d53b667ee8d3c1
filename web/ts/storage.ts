// Keeps each target's breakpoints and watches: at the server, or in the browser on a static host.

/** page.SwapRequest in Go. */
interface SwapRequest {
  key: string;
  served: boolean;
  expected: string;
  next: string;
}

/** inspect.Swapped in Go. */
interface Swapped {
  done: boolean;
  held: string;
  name: string;
}

const prefix = 'wasmscope.saved ';
/** Tells the page's other tabs, which the browser's own event does only for its own storage. */
const otherTabs = new BroadcastChannel('wasmscope.saved');

async function swapAtServer(request: SwapRequest): Promise<Swapped> {
  const response = await fetch('saved', { method: 'POST', body: JSON.stringify(request) }).catch(() => undefined);
  if (!response || response.status === 403) {
    throw new Error(
      `\`wasmscope serve\` has stopped, and gets them when it next runs with \`--port ${location.port}\``,
    );
  }
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

function swapInBrowser({ key, expected, next }: SwapRequest): Swapped {
  const name = `this site's local storage, under "${prefix}${key}"`;
  const held = localStorage.getItem(prefix + key) ?? '';
  if (held !== expected) return { done: false, held, name };
  if (next === '') localStorage.removeItem(prefix + key);
  else localStorage.setItem(prefix + key, next);
  return { done: true, held: '', name };
}

/** Stores the next text only if the expected one is there. */
export async function swap(request: SwapRequest): Promise<Swapped> {
  const result = request.served ? await swapAtServer(request) : swapInBrowser(request);
  if (request.served && result.done && request.next !== request.expected) otherTabs.postMessage(null);
  return result;
}

/** Calls the listener when another tab, or the page of another server, may have saved something. */
export function onSavedElsewhere(listener: () => void): void {
  otherTabs.onmessage = listener;
  addEventListener('storage', ({ key }) => key?.startsWith(prefix) && listener());
  addEventListener('focus', listener);
}
