// plugin.mjs PLUGIN MODULE FILE:LINE [EXPRESSION...]
//
// Uses dist/plugin as another debugger would: it runs run(1) of a module up to a line under Node's
// inspector, and prints what the plugin makes of each expression, with one level of children.
import { readFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { pathToFileURL } from 'node:url';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';

const [pluginPath, modulePath, place, ...expressions] = process.argv.slice(2);
const bytes = readFileSync(modulePath);

if (isMainThread) {
  const { instance } = await WebAssembly.instantiate(bytes);
  new Worker(new URL(import.meta.url), { argv: process.argv.slice(2) }).once('message', () => instance.exports.run(1));
} else {
  const alive = setInterval(() => {}, 1000);
  const session = new Session();
  session.connectToMainThread();
  let script;
  session.on('Debugger.scriptParsed', ({ params }) => params.scriptLanguage === 'WebAssembly' && (script = params));
  await session.post('Debugger.enable');

  const inFrame = async (expression, callFrameId) =>
    (await session.post('Debugger.evaluateOnCallFrame', { callFrameId, expression, returnByValue: true })).result.value;
  const slot = (list) => (index, stop) => inFrame(`(({ type, value }) => ({ type, value }))(${list}[${index}])`, stop);
  const { createPlugin } = await import(pathToFileURL(pluginPath));
  const plugin = await createPlugin({
    getWasmLocal: slot('locals'),
    getWasmGlobal: slot('globals'),
    getWasmOp: slot('stack'),
    getWasmLinearMemory: async (at, length, stop) =>
      Uint8Array.from((await inFrame(`[...new Uint8Array(memories[0].buffer, ${at}, ${length})]`, stop)) ?? []).buffer,
  });

  const rawModuleId = 'id';
  const [file, line] = place.split(':');
  const sources = await plugin.addRawModule(rawModuleId, undefined, { url: pathToFileURL(modulePath).href });
  const sourceFileURL = sources.find((url) => url.endsWith(file));
  const [{ startOffset: codeOffset }] = await plugin.sourceLocationToRawLocation({
    rawModuleId, sourceFileURL, lineNumber: line - 1, columnNumber: -1,
  });
  const location = { scriptId: script.scriptId, lineNumber: 0, columnNumber: script.codeOffset + codeOffset };
  await session.post('Debugger.setBreakpoint', { location });
  parentPort.postMessage('run');
  const { params } = await new Promise((resolve) => session.once('Debugger.paused', resolve));

  const raw = { rawModuleId, codeOffset, inlineFrameIndex: 0 };
  const lines = [(await plugin.getFunctionInfo(raw)).frames.map(({ name }) => name).join(' < ')];
  for (const { scope, name, type } of await plugin.listVariablesInScope(raw)) lines.push(`${scope} ${type} ${name}`);
  for (const expression of expressions) {
    try {
      const value = await plugin.evaluate(expression, raw, params.callFrames[0].callFrameId);
      lines.push(`${expression} = ${value.description} (${value.type}, ${value.linearMemorySize ?? 0} B in memory)`);
      for (const child of value.hasChildren ? await plugin.getProperties(value.objectId) : []) {
        lines.push(`  ${child.name} = ${child.value.description}`.trimEnd());
      }
    } catch (error) {
      lines.push(`${expression} fails: ${error.message}`);
    }
  }
  await plugin.dispose();
  session.disconnect();
  clearInterval(alive);
  console.log(lines.join('\n'));
}
