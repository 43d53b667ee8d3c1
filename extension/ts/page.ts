// What the core needs to know of the inspected page, and what is stored for its origin.
import { languageServices } from './language-services';
import { loadSettings } from './settings';

/** extension.Site in Go, which alone reads the rest. */
interface Site {
  armed?: boolean;
}

const siteKey = (origin: string) => `site ${origin}`;

async function pageURL(): Promise<string> {
  // DevTools for a worker, for Node or for another device has no tab.
  const { tabId } = chrome.devtools.inspectedWindow;
  const tab = tabId ? await chrome.tabs.get(tabId).catch(() => undefined) : undefined;
  return tab?.url || 'about:blank';
}

export async function describePage() {
  const [url, settings, fileAccess] = await Promise.all([
    pageURL(),
    loadSettings(),
    chrome.extension.isAllowedFileSchemeAccess(),
  ]);
  const { origin } = new URL(url);
  const stored = await chrome.storage.local.get<Record<string, Site>>(siteKey(origin));
  return { pageURL: url, origin, settings, fileAccess, site: stored[siteKey(origin)] ?? {} };
}

/** Stores a site's next JSON only if the expected one is there, as inspect.Swap does in Go. */
export function swapSite({ origin, expected, next }: { origin: string; expected: string; next: string }) {
  const key = siteKey(origin);
  // Every DevTools window has a page like this one.
  return navigator.locks.request(key, async () => {
    const name = `the extension's storage for ${origin}`;
    const held = JSON.stringify((await chrome.storage.local.get(key))[key]) ?? '';
    if (held !== expected) return { done: false, held, name };
    if (next !== expected) await chrome.storage.local.set({ [key]: JSON.parse(next) });
    return { done: true, held: '', name };
  });
}

export function onSiteChanged(listener: (origin: string) => void): void {
  const prefix = siteKey('');
  chrome.storage.local.onChanged.addListener((changes) => {
    for (const key of Object.keys(changes)) if (key.startsWith(prefix)) listener(key.slice(prefix.length));
  });
}

/** DevTools lists a module that has no debug information too, though it tells no plugin. */
export function isWasm({ url }: { url: string }): boolean {
  return /^wasm:|\.wasm($|[?#])/.test(url);
}

export function listResources(): Promise<{ url: string }[]> {
  return new Promise((resolve) => chrome.devtools.inspectedWindow.getResources(resolve));
}

/** Waits until DevTools has worked through what it was sent so far, by a question that it refuses at no cost. */
export async function catchUp(): Promise<void> {
  await languageServices.getWasmOp(0, undefined);
}
