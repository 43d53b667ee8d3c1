// The smallest shell: it shows every section of a panel that runs in the test's process.
import { bindPanel } from '../panel';

let sent: Promise<unknown> = Promise.resolve();
const post = (path: string, body: BodyInit) => {
  sent = sent.then(() => fetch(path, { method: 'POST', body }));
};
const panel = bindPanel(document.body, {
  send: (action) => post('/do', JSON.stringify(action)),
  chooseDebugFile: (id, file) => post(`/debug-file?id=${encodeURIComponent(id)}`, file),
});
new EventSource('/sections').onmessage = (event) => panel.show(JSON.parse(event.data));
