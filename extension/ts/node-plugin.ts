// The entry point of dist/plugin: the extension's language plugin, for Node.
import { startCore } from '../../wasm_exec/ts/node';
import { createLanguagePlugin } from './plugin';
import type { WasmHost } from './wasm-reader';

/** Starts the core in a worker thread, and returns DevTools' LanguageExtensionPlugin methods and `dispose`. */
export async function createPlugin(host: WasmHost) {
  const core = startCore();
  return { ...createLanguagePlugin(core, host), dispose: async () => core.dispose() };
}
