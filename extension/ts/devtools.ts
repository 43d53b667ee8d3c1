// The devtools page, which every DevTools window loads. It starts the core only when there is work for it.
import { describeError } from '../../wasm_exec/ts/protocol';
import { Engine } from './engine';
import { languageServices } from './language-services';
import { describePage, isWasm } from './page';
import type { Plugin } from './plugin';
import { onSettingsChanged } from './settings';
import { SidebarPane } from './sidebar-pane';

let started: Engine | undefined;
function engine(): Engine {
  started ??= new Engine(sidebar, languageServices, renewPlugin);
  return started;
}

const sidebar = new SidebarPane(
  () => engine().fillSidebar(),
  async (request) => {
    const { core } = engine();
    const file = request.kind === 'debugFile' ? core.share(request.file) : 0;
    try {
      if (request.kind === 'action') await core.call('extension.act', request.action);
      else await core.call('extension.chooseDebugFile', { module: request.module, file });
    } catch (error) {
      // A crash has been explained already.
      if (!sidebar.notice) sidebar.notify(describeError(error));
    }
    if (file) core.release(file);
  },
);

/** The modules that DevTools has handed over, and does not take back when the plugin is unregistered. */
const moduleIds = new Set<string>();

/** Its first call starts the core. */
const plugin = new Proxy({} as Plugin, {
  has: () => true,
  get:
    (_, method: keyof Plugin) =>
    (...args: [string]) => {
      if (method === 'addRawModule') moduleIds.add(args[0]);
      if (method === 'removeRawModule') moduleIds.delete(args[0]);
      return Reflect.apply(engine().plugin[method], undefined, args);
    },
});

function register(): Promise<void> {
  const types = { language: 'WebAssembly', symbol_types: ['EmbeddedDWARF', 'ExternalDWARF'] };
  return languageServices.registerLanguageExtensionPlugin(plugin, 'wasmscope', types);
}

let registered = register();

/** Makes DevTools drop the sources and hand over every module again. */
function renewPlugin(): void {
  registered = registered.then(async () => {
    await languageServices.unregisterLanguageExtensionPlugin(plugin);
    await Promise.allSettled([...moduleIds].map((id) => plugin.removeRawModule(id)));
    await register();
  });
}

async function visit(): Promise<void> {
  if (started || (await describePage()).site.armed) await engine().configure();
}

chrome.devtools.network.onNavigated.addListener(() => {
  sidebar.notify('');
  void visit();
});
chrome.devtools.inspectedWindow.onResourceAdded.addListener((resource) => {
  if (isWasm(resource)) void started?.fillSidebar();
});
chrome.devtools.panels.sources.onSelectionChanged.addListener((...args: unknown[]) => {
  const { url, startLine, startColumn } = args[0] as { url: string; startLine: number; startColumn: number };
  started?.core.notify('extension.followCursor', {
    sourceFileURL: url,
    lineNumber: startLine,
    columnNumber: startColumn,
  });
});
onSettingsChanged(() => started?.configure());
await visit();
