// DevTools' LanguageExtensionPlugin, forwarded to the core. The extension and Node share it.
import type { Core } from '../../wasm_exec/ts/core';
import { type WasmHost, WasmReader } from './wasm-reader';

interface RawModule {
  url: string;
  code?: ArrayBuffer;
}

interface AddModule {
  id: string;
  url: string;
  symbolsURL: string;
  /** The handle of the module's bytes, or 0. */
  code: number;
}

/** A buffer above this size is taken over, and so detached, instead of copied. */
const maxCopiedBytes = 16 * 2 ** 20;

export interface SourceLocation {
  rawModuleId: string;
  sourceFileURL: string;
}

export type Plugin = ReturnType<typeof createLanguagePlugin>;

export function createLanguagePlugin(core: Core, host: WasmHost) {
  const reader = new WasmReader(core, host);
  const added = new Map<string, AddModule>();

  // A module whose loading crashed the core is not in the map, so it cannot crash the next one.
  core.onCrash(() => {
    for (const params of added.values()) core.call('plugin.addRawModule', params).catch(() => {});
  });

  function forget(id: string): void {
    const code = added.get(id)?.code;
    if (code) core.release(code);
    added.delete(id);
  }

  function forward<Result>(method: string) {
    return (params: unknown) => core.call<Result>(`plugin.${method}`, params);
  }

  return {
    async addRawModule(id: string, symbolsURL: string | undefined, { url, code }: RawModule): Promise<unknown> {
      forget(id);
      const handle = code ? core.share(code.byteLength > maxCopiedBytes ? code : code.slice(0)) : 0;
      const params = { id, url, symbolsURL: symbolsURL ?? '', code: handle };
      try {
        const sources = await core.call('plugin.addRawModule', params);
        added.set(id, params);
        return sources;
      } catch (error) {
        core.release(handle);
        throw error;
      }
    },
    async removeRawModule(id: string): Promise<void> {
      forget(id);
      await core.call('plugin.removeRawModule', id);
    },
    sourceLocationToRawLocation: (location: SourceLocation) =>
      core.call<unknown>('plugin.sourceLocationToRawLocation', location),
    rawLocationToSourceLocation: forward<SourceLocation[]>('rawLocationToSourceLocation'),
    getFunctionInfo: forward('getFunctionInfo'),
    getInlinedFunctionRanges: forward('getInlinedFunctionRanges'),
    getInlinedCalleesRanges: forward('getInlinedCalleesRanges'),
    listVariablesInScope: forward('listVariablesInScope'),
    getScopeInfo: forward('getScopeInfo'),
    getProperties: forward('getProperties'),
    releaseObject: (objectId: string) => core.call('plugin.releaseObject', objectId),
    getMappedLines: (rawModuleId: string, sourceFileURL: string) =>
      core.call<unknown>('plugin.getMappedLines', { rawModuleId, sourceFileURL }),
    evaluate: (expression: string, location: unknown, stopId: unknown) =>
      core.call<unknown>('plugin.evaluate', { expression, location, stop: reader.numberOf(stopId) }),
  };
}
