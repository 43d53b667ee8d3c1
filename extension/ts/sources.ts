// Fills in the sources that DevTools cannot load by itself, such as those on the page's server.
//
// DevTools does not say when it opens a file that it cannot load. So each such file first gets a stand-in
// text. Opening that makes DevTools ask the plugin about its lines, and only then is the real text sought.
import type { Core } from '../../wasm_exec/ts/core';
import { catchUp } from './page';
import type { SourceLocation } from './plugin';

type Resource = chrome.devtools.inspectedWindow.Resource;

const standIn = '// wasmscope is looking for this file…\n';
/** Beyond this many, a missing file is sought only when the program stops in it or it has a breakpoint. */
const maxStandIns = 5000;
/**
 * Hundreds of stand-ins would delay the first stop by a third of a second. So only the first files, which are mostly
 * the program's own, get theirs at once. The others wait until DevTools has asked nothing for a moment.
 */
const urgentSources = 24;
const quietMs = 1000;
/** DevTools draws its list of files again after each change, which takes far longer than the change. A batch shares that. */
const maxBatch = 64;
const recheckMs = 2000;
/** How long anything waits for a text. */
const patienceMs = 2000;

/** One of DevTools' sources. Changes to its text are made one after the other. */
class Source {
  #resource: Resource;
  #loads: Promise<boolean> | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #wantedAt: number | undefined;
  #filled: Promise<unknown> = Promise.resolve();
  #replaced = false;
  /** Each worker lists a copy. DevTools shows the oldest, which goes when its worker does. */
  hasCopies = false;

  constructor(resource: Resource) {
    this.#resource = resource;
  }

  /** What DevTools did load is never replaced: in a workspace that would write to the file. */
  loads(): Promise<boolean> {
    this.#loads ??= new Promise((resolve) => this.#resource.getContent((text) => resolve(text !== null)));
    return this.#loads;
  }

  offerStandIn(): Promise<unknown> {
    return this.#replace(async () => (this.#wantedAt ? undefined : standIn));
  }

  fill(text: () => Promise<string>): Promise<unknown> {
    if (this.#wantedAt) {
      if (!this.hasCopies || !this.#replaced || Date.now() - this.#wantedAt < recheckMs) return this.#filled;
      this.#loads = undefined;
    }
    this.#wantedAt = Date.now();
    this.#filled = Promise.race([this.#replace(text), new Promise((resolve) => setTimeout(resolve, patienceMs))]);
    return this.#filled;
  }

  #replace(text: () => Promise<string | undefined>): Promise<unknown> {
    this.#turn = this.#turn
      .then(async () => {
        const content = (await this.loads()) ? undefined : await text();
        if (content === undefined) return;
        this.#replaced = true;
        await new Promise((done) => this.#resource.setContent(content, true, done));
      })
      .catch(() => {}); // The module has gone, and its sources with it.
    return this.#turn;
  }
}

export class Sources {
  #core: Core;
  #modules = new Map<string, string[]>();
  #listed = new Map<string, Source>();
  /** What the plugin was asked about before DevTools announced it, by URL. */
  #early = new Map<string, SourceLocation>();
  #unprepared: string[] = [];
  #preparing = false;
  #quietAt = 0;

  constructor(core: Core) {
    this.#core = core;
    chrome.devtools.inspectedWindow.onResourceAdded.addListener((resource) => this.#add(resource));
  }

  /** Gives a source its text. Wait for that before DevTools shows a line, or it scrolls to the wrong place. */
  async fill(source: SourceLocation): Promise<void> {
    this.#quietAt = Date.now() + quietMs;
    const listed = this.#listed.get(source.sourceFileURL);
    if (listed) await listed.fill(() => this.#core.call('plugin.sourceText', source));
    else this.#early.set(source.sourceFileURL, source);
  }

  addModule(id: string, urls: string[]): void {
    this.#modules.set(id, urls);
    this.#quietAt = Date.now() + quietMs;
  }

  /** Forgets the sources that only this module had, as DevTools does. */
  removeModule(id: string): void {
    this.#modules.delete(id);
    const left = new Set([...this.#modules.values()].flat());
    for (const known of [this.#listed, this.#early]) {
      for (const url of known.keys()) if (!left.has(url)) known.delete(url);
    }
  }

  #add(resource: Resource): void {
    const { url, type } = resource as Resource & { type: string };
    if (!/^(file|wasmscope):/.test(url) || type !== 'sm-script') return;
    const listed = this.#listed.get(url);
    if (listed) {
      listed.hasCopies = true;
      return;
    }
    this.#listed.set(url, new Source(resource));
    const early = this.#early.get(url);
    this.#early.delete(url);
    if (early) void this.fill(early);
    else this.#unprepared.push(url);
    if (!this.#preparing) void this.#prepare();
  }

  async #prepare(): Promise<void> {
    this.#preparing = true;
    while (this.#unprepared.length > 0) {
      // Files with breakpoints must get their real text first: DevTools moves breakpoints when a text changes.
      await catchUp();
      await this.#offerStandIns(this.#unprepared.splice(0));
    }
    this.#preparing = false;
  }

  /** If one file of a folder loads, the rest are taken to be there too, so that DevTools need not read them all. */
  async #offerStandIns(urls: string[]): Promise<void> {
    let [tried, offered] = [0, 0];
    const tryLoading = async (url: string) => {
      const source = this.#listed.get(url);
      const loads = await source?.loads();
      if (loads === false && ++offered <= maxStandIns) await source?.offerStandIn();
      return loads;
    };
    for (const folder of Map.groupBy(urls, (url) => url.slice(0, url.lastIndexOf('/'))).values()) {
      for (let size = 1; folder.length > 0; size = Math.min(4 * size, maxBatch)) {
        const batch = folder.splice(0, size);
        tried += batch.length;
        if (tried > urgentSources) await this.#quiet();
        if ((await Promise.all(batch.map(tryLoading))).includes(true)) break;
      }
    }
  }

  async #quiet(): Promise<void> {
    while (Date.now() < this.#quietAt) await new Promise((resolve) => setTimeout(resolve, this.#quietAt - Date.now()));
  }
}
