// The devtools page's end of the sidebar, and of the tab that shows the same page.
import { type FromSidebar, greeting, type PauseStage, type ToSidebar } from './sidebar-protocol';

type Request = Exclude<FromSidebar, { kind: 'height' }>;

export class SidebarPane {
  #ports: MessagePort[] = [];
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
      this.#ports.push(port);
      port.onmessage = ({ data: message }: MessageEvent<FromSidebar>) => {
        if (message.kind === 'height') this.#pane?.setHeight(`${message.pixels}px`);
        else receive(message);
      };
      sendTheme();
      this.notify(this.#notice);
      opened();
    });
  }

  /** Offers the pane as a tab too, which the user can move to the drawer under the editor. */
  addTab(): void {
    chrome.devtools.panels.create('wasmscope', 'icon-16.png', 'sidebar.html?tab');
  }

  get isOpen(): boolean {
    return this.#ports.length > 0;
  }

  get notice(): string {
    return this.#notice;
  }

  show(sections: Record<string, string>): void {
    this.#send({ kind: 'sections', sections });
  }

  notePause(stage: PauseStage): void {
    this.#send({ kind: 'pause', stage });
  }

  /** Shows a line of text above everything else. It needs no core. */
  notify(text: string): void {
    this.#notice = text;
    this.#send({ kind: 'notice', text });
  }

  #send(message: ToSidebar): void {
    for (const port of this.#ports) port.postMessage(message);
  }
}
