// DevTools' API for language plugins, which Chrome's type declarations lack.
import type { Plugin } from './plugin';
import type { WasmHost } from './wasm-reader';

interface LanguageServices extends WasmHost {
  registerLanguageExtensionPlugin(plugin: Plugin, name: string, types: object): Promise<void>;
  unregisterLanguageExtensionPlugin(plugin: Plugin): Promise<void>;
}

export const { languageServices } = chrome.devtools as unknown as { languageServices: LanguageServices };
