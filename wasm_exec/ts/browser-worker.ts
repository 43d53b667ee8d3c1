// The entry point of the core's Worker in a browser.
import { download } from './download';
import { hostCore } from './host';

const { receive, crash } = hostCore((message, transfer = []) => self.postMessage(message, { transfer }), download);

self.onmessage = (event) => receive(event.data);
self.addEventListener('unhandledrejection', (event) => crash(event.reason));
self.addEventListener('error', (event) => {
  event.preventDefault();
  crash(event.error ?? event.message);
});
