// The devtools page's end of the sidebar.
import { type FromSidebar, greeting, type ToSidebar } from './sidebar-protocol';

type Request = Exclude<FromSidebar, { kind: 'height' }>;

export class SidebarPane {
  #port: MessagePort | undefined;
  #pane: chrome.devtools.panels.ExtensionSidebarPane | undefined;
  #notice = '';

  /** The page loads only when the pane is first expanded; `opened` then has to fill it. */
  constructor(opened: () => void, receive: (request: Request) => void) {
    const { panels } = chrome.devtools;
    panels.sources.createSidebarPane('wasmscope', (pane) => {
      this.#pane = pane;
      pane.setPage('sidebar.html');
    });

    let theme: string = panels.themeName;
    const sendTheme = () => this.#send({ kind: 'theme', dark: theme === 'dark' });
    panels.setThemeChangeHandler((name) => {
      theme = name;
      sendTheme();
    });

    addEventListener('message', ({ origin, data, ports: [port] }) => {
      if (origin !== location.origin || data !== greeting || !port) return;
      this.#port = port;
      port.onmessage = ({ data: message }: MessageEvent<FromSidebar>) => {
        if (message.kind === 'height') this.#pane?.setHeight(`${message.pixels}px`);
        else receive(message);
      };
      sendTheme();
      this.notify(this.#notice);
      opened();
    });
  }

  get isOpen(): boolean {
    return this.#port !== undefined;
  }

  get notice(): string {
    return this.#notice;
  }

  show(sections: Record<string, string>): void {
    this.#send({ kind: 'sections', sections });
  }

  /** Shows a line of text above everything else. It needs no core. */
  notify(text: string): void {
    this.#notice = text;
    this.#send({ kind: 'notice', text });
  }

  #send(message: ToSidebar): void {
    this.#port?.postMessage(message);
  }
}
