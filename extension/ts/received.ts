// What DevTools can tell of the build that the page runs, while the extension is not attached.

/** extension.Received in Go. */
interface Received {
  version: string;
  body?: ArrayBuffer;
}

export async function received(url: string): Promise<Received> {
  const { entries } = await new Promise<{ entries: unknown[] }>((resolve) => chrome.devtools.network.getHAR(resolve));
  const entry = (entries as chrome.devtools.network.Request[]).findLast(({ request }) => request.url === url);
  if (!entry) return { version: '' };
  const header = (wanted: string) =>
    entry.response.headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? '';
  const body = await new Promise<ArrayBuffer | undefined>((resolve) =>
    entry.getContent((content, encoding) =>
      resolve(content && encoding === 'base64' ? Uint8Array.fromBase64(content).buffer : undefined),
    ),
  );
  return { version: header('etag') + header('last-modified'), body };
}

/** In milliseconds since 1970, or 0 if the page does not say. */
export function pageStarted(): Promise<number> {
  return new Promise((resolve) =>
    chrome.devtools.inspectedWindow.eval('performance.timeOrigin', (...[time]) => resolve(Number(time) || 0)),
  );
}
