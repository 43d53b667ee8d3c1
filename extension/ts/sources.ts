// Fills in the sources that DevTools cannot load by itself, such as those on the page's server.
import type { Core } from '../../wasm_exec/ts/core';
import type { SourceLocation } from './plugin';

type Resource = chrome.devtools.inspectedWindow.Resource;

export class Sources {
  #core: Core;
  /** By URL, those that DevTools has listed since they were last looked at. */
  #unchecked = new Map<string, Resource>();
  #filling = new Map<string, Promise<void>>();

  constructor(core: Core) {
    this.#core = core;
    chrome.devtools.inspectedWindow.onResourceAdded.addListener((resource) => {
      if (/^(file|wasmscope):/.test(resource.url)) this.#unchecked.set(resource.url, resource);
    });
  }

  /** Makes sure that a source has text, since DevTools is about to show it. */
  async fill(source: SourceLocation): Promise<void> {
    const url = source.sourceFileURL;
    const resource = this.#unchecked.get(url);
    if (resource) {
      this.#unchecked.delete(url);
      // It fails if the module goes meanwhile, and then so does the source.
      const done = this.#fill(resource, source).catch(() => {});
      this.#filling.set(url, done);
    }
    await this.#filling.get(url);
  }

  async #fill(resource: Resource, source: SourceLocation): Promise<void> {
    // Never replace what DevTools did load: in a workspace that would write to the file.
    if ((await new Promise((resolve) => resource.getContent(resolve))) !== null) return;
    const text = await this.#core.call<string>('plugin.sourceText', source);
    await new Promise((resolve) => resource.setContent(text, true, resolve));
  }
}
