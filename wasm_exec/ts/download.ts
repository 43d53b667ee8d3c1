import { Chunks, type Source } from './source';

/** The largest download. Browsers compile no module above 1 GiB; a debug file may be larger. */
const maxDownloadBytes = 3 * 2 ** 30;
/** A server that sends nothing for this long has failed. */
const stallMs = 30_000;
const progressEveryMs = 100;

export interface Download {
  url: string;
  /** Whether the URL's own origin may get the user's cookies. */
  cookies: boolean;
  signal: AbortSignal;
  progress(loaded: number, total: number): void;
}

/** Fetches a whole file. It resolves to null if the file is not there. */
export async function download(request: Download): Promise<Source | null> {
  const stall = new AbortController();
  const timer = () => setTimeout(() => stall.abort(new Error(`no answer for ${stallMs / 1000} s`)), stallMs);
  let watchdog = timer();
  try {
    const response = await get(request, AbortSignal.any([request.signal, stall.signal]));
    if (response === null || response.status === 404 || response.status === 410) return null;
    if (!response.ok) throw new Error(`HTTP ${response.status} ${response.statusText}`.trim());

    const total = Number(response.headers.get('content-length'));
    const chunks = new Chunks();
    const reader = response.body?.getReader();
    let reported = performance.now();
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      clearTimeout(watchdog);
      watchdog = timer();
      chunks.append(next.value);
      if (chunks.size > maxDownloadBytes) throw new Error(`larger than ${maxDownloadBytes / 2 ** 30} GiB`);
      if (performance.now() - reported < progressEveryMs) continue;
      reported = performance.now();
      request.progress(chunks.size, total);
    }
    return chunks;
  } finally {
    clearTimeout(watchdog);
    stall.abort();
  }
}

async function get({ url, cookies }: Download, signal: AbortSignal): Promise<Response | null> {
  // Revalidating keeps a rebuilt file from being read out of the cache.
  const init: RequestInit = { signal, cache: 'no-cache', credentials: 'omit', referrerPolicy: 'no-referrer' };
  // Browsers give no reason for a failed file: request; a missing file is the usual one.
  if (url.startsWith('file:')) return fetch(url, init).catch(() => null);
  if (cookies) {
    // A redirect could carry cookies to another site, so one is followed only without them.
    const response = await fetch(url, { ...init, credentials: 'include', redirect: 'manual' });
    if (response.type !== 'opaqueredirect' && (response.status < 300 || response.status > 399)) return response;
  }
  return fetch(url, init);
}
