// The entry point of the core's worker thread in Node.
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { download, fileAnswer } from './download';
import { hostCore } from './host';
import type { Source } from './source';

function openFile(url: URL): Source | undefined {
  if (!statSync(url, { throwIfNoEntry: false })?.isFile()) return undefined;
  const descriptor = openSync(url, 'r');
  const { size, mtimeMs } = fstatSync(descriptor);
  return {
    size,
    modified: mtimeMs,
    read(offset, length) {
      const bytes = new Uint8Array(length);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
    },
    close: () => closeSync(descriptor),
  };
}

const { receive, crash } = hostCore(
  (message, transfer) => parentPort?.postMessage(message, transfer),
  async (request) => (request.url.startsWith('file:') ? fileAnswer(openFile(new URL(request.url))) : download(request)),
);

parentPort?.on('message', receive);
process.on('uncaughtException', crash);
