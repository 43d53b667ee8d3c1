import { Chunks, type Source } from './source';

/** The largest download. Browsers compile no module above 1 GiB; a debug file may be larger. */
const maxDownloadBytes = 3 * 2 ** 30;
/** A server that sends nothing for this long has failed. */
const stallMs = 30_000;
const progressEveryMs = 100;

export interface Get {
  url: string;
  /** The Range header, or ''. */
  range: string;
  /** Whether the URL's own origin may get the user's cookies. */
  cookies: boolean;
  signal: AbortSignal;
  progress(loaded: number, total: number): void;
}

/** symbols.Response in Go. */
export interface Answer {
  status: number;
  contentRange: string;
  version: string;
  body: Source;
}

export function fileAnswer(body: Source | undefined): Answer {
  return { status: body ? 200 : 404, contentRange: '', version: '', body: body ?? new Chunks() };
}

export async function download(request: Get): Promise<Answer> {
  const stall = new AbortController();
  const timer = () => setTimeout(() => stall.abort(new Error(`no answer for ${stallMs / 1000} s`)), stallMs);
  let watchdog = timer();
  const body = new Chunks();
  try {
    const response = await send(request, AbortSignal.any([request.signal, stall.signal]));
    if (!response) return fileAnswer(undefined);
    const header = (name: string) => response.headers.get(name) ?? '';
    const reader = response.body?.getReader();
    let reported = performance.now();
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      clearTimeout(watchdog);
      watchdog = timer();
      body.append(next.value);
      if (body.size > maxDownloadBytes) throw new Error(`it is larger than ${maxDownloadBytes / 2 ** 30} GiB`);
      if (performance.now() - reported < progressEveryMs) continue;
      reported = performance.now();
      request.progress(body.size, Number(header('content-length')));
    }
    body.modified = Date.parse(header('last-modified')) || 0;
    const version = header('etag') + header('last-modified');
    return { status: response.status, contentRange: header('content-range'), version, body };
  } catch (error) {
    body.close();
    throw error;
  } finally {
    clearTimeout(watchdog);
    stall.abort();
  }
}

async function send({ url, range, cookies }: Get, signal: AbortSignal): Promise<Response | undefined> {
  // Browsers give no reason for a failed file: request; a missing file is the usual one.
  if (url.startsWith('file:')) return fetch(url, { signal }).catch(() => undefined);
  const init: RequestInit = {
    signal,
    headers: range ? { range } : {},
    // A rebuilt file must not come from the cache, and a large one should not flush it.
    cache: 'no-store',
    credentials: 'omit',
    referrerPolicy: 'no-referrer',
  };
  if (cookies) {
    // A redirect could carry cookies to another site, so one is followed only without them.
    const response = await fetch(url, { ...init, credentials: 'include', redirect: 'manual' });
    if (response.type !== 'opaqueredirect') return response;
  }
  return fetch(url, init);
}
