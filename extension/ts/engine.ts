// The core with everything that the devtools page connects to it.
import { startCore } from '../../wasm_exec/ts/browser';
import { serveAttachment } from './attachment';
import { catchUp, describePage, isWasm, listResources, onSiteChanged, swapSite } from './page';
import { createLanguagePlugin, type Plugin, type SourceLocation } from './plugin';
import { dates, pageStarted, received } from './received';
import type { SidebarPane } from './sidebar-pane';
import type { PauseStage } from './sidebar-protocol';
import { Sources } from './sources';
import type { WasmHost } from './wasm-reader';

export class Engine {
  readonly core = startCore();
  readonly plugin: Plugin;
  #sidebar: SidebarPane;
  #sources = new Sources(this.core);
  /** Settles when the sources that DevTools asked about have their texts. A new text makes it set their breakpoints again. */
  #answered: Promise<unknown> = Promise.resolve();
  #page: Awaited<ReturnType<typeof describePage>> | undefined;

  constructor(sidebar: SidebarPane, host: WasmHost, renewPlugin: () => void) {
    const { core } = this;
    this.#sidebar = sidebar;
    sidebar.addTab();
    serveAttachment(core, chrome.devtools.inspectedWindow.tabId);
    core.on<Record<string, string>>('extension.show', (sections) => sidebar.show(sections));
    core.on('extension.catchUp', () => this.#answered.then(catchUp));
    core.on<PauseStage>('extension.pause', (stage) => sidebar.notePause(stage));
    core.on('extension.renewPlugin', renewPlugin);
    core.on<string>('extension.received', async (url) => {
      const { version, body } = await received(url);
      return { version, body: body ? core.share(body) : 0 };
    });
    core.on('extension.dates', dates);
    core.on('extension.pageStarted', pageStarted);
    core.on('extension.swapSite', swapSite);
    onSiteChanged((origin) => core.notify('extension.siteChanged', origin));
    core.on<SourceLocation & { lineNumber: number }>('extension.reveal', async (source) => {
      await this.#sources.fill(source);
      chrome.devtools.panels.openResource(source.sourceFileURL, source.lineNumber);
    });
    // This listener comes first: the new core must know the page before the plugin gives it modules.
    core.onCrash(({ reason, restarted }) => {
      const outcome = restarted ? 'and was restarted' : 'repeatedly; close and reopen DevTools to start it again';
      sidebar.notify(`wasmscope crashed ${outcome} (${reason}).`);
      if (this.#page) core.notify('extension.configure', this.#page);
      if (restarted && sidebar.isOpen) void this.fillSidebar();
    });
    this.plugin = this.#extend(createLanguagePlugin(core, host));
  }

  async configure(): Promise<void> {
    this.#page = await describePage();
    await this.core.call('extension.configure', this.#page);
  }

  async fillSidebar(): Promise<void> {
    if (!this.#sidebar.isOpen) return;
    await this.configure();
    this.core.notify('extension.openSidebar', (await listResources()).some(isWasm));
  }

  #track(wait: Promise<void>): Promise<void> {
    this.#answered = this.#answered.then(() => wait);
    return wait;
  }

  #extend(plugin: Plugin): Plugin {
    const sources = this.#sources;
    return {
      ...plugin,
      addRawModule: async (...args) => {
        await this.configure();
        const answer = await plugin.addRawModule(...args);
        if (Array.isArray(answer)) sources.addModule(args[0], answer);
        return answer;
      },
      removeRawModule: (id) => {
        sources.removeModule(id);
        return plugin.removeRawModule(id);
      },
      getMappedLines: (rawModuleId, sourceFileURL) => {
        void this.#track(sources.fill({ rawModuleId, sourceFileURL }));
        return plugin.getMappedLines(rawModuleId, sourceFileURL);
      },
      sourceLocationToRawLocation: (location) => {
        void this.#track(sources.fill(location));
        return plugin.sourceLocationToRawLocation(location);
      },
      rawLocationToSourceLocation: async (location) => {
        const found = await plugin.rawLocationToSourceLocation(location);
        if (found[0]) await this.#track(sources.fill(found[0]));
        return found;
      },
    };
  }
}
