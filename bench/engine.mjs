// Starts a DevTools language plugin: ours, or Google's engine from npm.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const methods = [
  'addRawModule',
  'sourceLocationToRawLocation',
  'rawLocationToSourceLocation',
  'getFunctionInfo',
  'listVariablesInScope',
  'getMappedLines',
  'evaluate',
];

/**
 * `engine` is the path of a module that exports createPlugin, or "peer" for npm's
 * @vscode/dwarf-debugging, which is looked up from the current directory.
 */
export async function startEngine(engine, host) {
  if (engine !== 'peer') return (await import(pathToFileURL(engine))).createPlugin(host);
  const worker = createRequire(resolve('index.js'))('@vscode/dwarf-debugging').spawn(host);
  await worker.rpc.sendMessage('hello', [], false);
  const plugin = { dispose: worker.dispose };
  for (const method of methods) plugin[method] = (...args) => worker.rpc.sendMessage(method, ...args);
  return plugin;
}

/** Returns a function that runs a step and records its wall time in `ms`. */
export function stopwatch(ms) {
  return async (name, step) => {
    const before = performance.now();
    const value = await step();
    ms[name] = Math.round((performance.now() - before) * 100) / 100;
    return value;
  };
}
