// What the core needs to know of the inspected page, and what is stored for its origin.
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

export function saveSite({ origin, site }: { origin: string; site: Site }): Promise<void> {
  return chrome.storage.local.set({ [siteKey(origin)]: site });
}

/** DevTools lists a module that has no debug information too, though it tells no plugin. */
export function isWasm({ url }: { url: string }): boolean {
  return /^wasm:|\.wasm($|[?#])/.test(url);
}

export function listResources(): Promise<{ url: string }[]> {
  return new Promise((resolve) => chrome.devtools.inspectedWindow.getResources(resolve));
}

/** Waits until DevTools has worked through what it was sent so far. */
export async function catchUp(): Promise<void> {
  await listResources();
}
