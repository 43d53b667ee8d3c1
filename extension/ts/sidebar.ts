// The sidebar's page. It shows the HTML that the core renders, and sends back what the user does.
import { bindPanel } from '../../view/panel/panel';
import '../css/sidebar.css';
import { element } from './dom';
import { keepInView } from './in-view';
import { type FromSidebar, greeting, type ToSidebar } from './sidebar-protocol';

/** The same page is also a tab of DevTools, which scrolls by itself. */
const isTab = location.search === '?tab';
document.documentElement.classList.toggle('tab', isTab);
const notePause = isTab ? undefined : keepInView(element('top'));

let devtoolsPage: MessagePort | undefined;
const send = (message: FromSidebar) => devtoolsPage?.postMessage(message);
const reportHeight = () => send({ kind: 'height', pixels: Math.ceil(document.body.getBoundingClientRect().height) });

const panel = bindPanel(document.body, {
  send: (action) => send({ kind: 'action', action }),
  chooseDebugFile: (module, file) => send({ kind: 'debugFile', module, file }),
});

function show(sections: Record<string, string>): void {
  // The form that the editor's line asks for is in a part that may be folded.
  if (sections.breakpoints?.includes('data-autofocus')) element('breakpoints').toggleAttribute('open', true);
  panel.show(sections);
}

function receive(message: ToSidebar): void {
  if (message.kind === 'sections') show(message.sections);
  else if (message.kind === 'pause') notePause?.(message.stage);
  else if (message.kind === 'notice') element('notice').textContent = message.text;
  else document.documentElement.style.colorScheme = message.dark ? 'dark' : 'light';
}

// The devtools page is one of this frame's siblings. The target origin keeps other extensions from hearing.
for (let i = 0; i < parent.length; i++) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = (event) => {
    if (!devtoolsPage) {
      devtoolsPage = port1;
      if (!isTab) new ResizeObserver(reportHeight).observe(document.body);
    }
    receive(event.data);
  };
  parent[i]?.postMessage(greeting, location.origin, [port2]);
}

element('options').addEventListener('click', () => chrome.runtime.openOptionsPage());
