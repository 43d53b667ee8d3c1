// What DevTools can tell of the build that the page runs.

/** extension.Received in Go. */
interface Received {
  version: string;
  body?: ArrayBuffer;
}

/** extension.Dates in Go. */
interface Dates {
  modified?: number;
  sent?: number;
  pageBegan?: number;
}

type Entry = chrome.devtools.network.Request;

/** How long the page has to answer. It does not while it is busy, or while a module waits to start. */
const patienceMs = 1000;

/** The log is whole if DevTools was open when the page began to load. */
async function logOf(url: string): Promise<{ entries: Entry[]; isWhole: boolean }> {
  const log = await new Promise<{ entries: unknown[]; pages?: unknown[] }>((resolve) =>
    chrome.devtools.network.getHAR(resolve),
  );
  const entries = (log.entries as Entry[]).filter(({ request }) => request.url === url);
  return { entries, isWhole: Boolean(log.pages?.length) };
}

const header = (entry: Entry, wanted: string) =>
  entry.response.headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? '';

export async function dates(url: string): Promise<Dates> {
  const { entries, isWhole } = await logOf(url);
  if (!isWhole) return { pageBegan: await beganUncached(url) };
  const times = (name: string) => entries.map((entry) => Date.parse(header(entry, name)) || 0);
  const [modified, ...others] = new Set(times('last-modified'));
  return modified && others.length === 0 ? { modified, sent: Math.min(...times('date')) } : {};
}

function beganUncached(url: string): Promise<number> {
  const question = `((all) => all.length > 0 && all.every((one) => one.transferSize > 0 && one.workerStart === 0) &&
    performance.timeOrigin)(performance.getEntriesByName(${JSON.stringify(url)}))`;
  return new Promise((resolve) => {
    setTimeout(() => resolve(0), patienceMs);
    chrome.devtools.inspectedWindow.eval(question, (...[time]) => resolve(Math.floor(Number(time)) || 0));
  });
}

export async function received(url: string): Promise<Received> {
  const entry = (await logOf(url)).entries.at(-1);
  if (!entry) return { version: '' };
  const body = await new Promise<ArrayBuffer | undefined>((resolve) =>
    entry.getContent((content, encoding) =>
      resolve(content && encoding === 'base64' ? Uint8Array.fromBase64(content).buffer : undefined),
    ),
  );
  return { version: header(entry, 'etag') + header(entry, 'last-modified'), body };
}

/** In milliseconds since 1970, or 0 if the page does not say. */
export function pageStarted(): Promise<number> {
  return new Promise((resolve) =>
    chrome.devtools.inspectedWindow.eval('performance.timeOrigin', (...[time]) => resolve(Number(time) || 0)),
  );
}
