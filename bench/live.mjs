// live.mjs ENGINE MODULE CODE_OFFSET
//
// Runs a WASI command in V8 up to a breakpoint, then times a language plugin from cold to the
// values of the local variables there. Prints one JSON object. For ENGINE see engine.mjs.
import { readFileSync, writeSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { pathToFileURL } from 'node:url';
import { WASI } from 'node:wasi';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { startEngine, stopwatch } from './engine.mjs';

// The main thread runs the program, since only another thread can debug it while it is paused.
async function runProgram([engine, modulePath, codeOffset]) {
  const wasi = new WASI({ version: 'preview1' });
  const { instance } = await WebAssembly.instantiate(readFileSync(modulePath), wasi.getImportObject());
  const worker = new Worker(new URL(import.meta.url), { workerData: { engine, modulePath, codeOffset: +codeOffset } });
  worker.once('message', () => wasi.start(instance));
}

/** Answers the plugin's reads as DevTools does: one evaluation each. */
function hostFor(session, callFrameId) {
  const evaluate = async (expression) =>
    (await session.post('Debugger.evaluateOnCallFrame', { callFrameId, expression, returnByValue: true })).result.value;
  const slot = (scope) => async (index) => {
    const [type, text] = await evaluate(`[${scope}[${index}].type, String(${scope}[${index}].value)]`);
    return { type, value: type === 'i64' ? BigInt(text) : Number(text) };
  };
  return {
    getWasmLocal: slot('locals'),
    getWasmGlobal: slot('globals'),
    getWasmOp: slot('stack'),
    getWasmLinearMemory: async (offset, length) =>
      Uint8Array.from((await evaluate(`[...new Uint8Array(memories[0].buffer, ${offset}, ${length})]`)) ?? []).buffer,
  };
}

async function measure({ engine, modulePath, codeOffset }, host) {
  const result = { ms: {}, values: {} };
  const timed = stopwatch(result.ms);
  const code = Uint8Array.from(readFileSync(modulePath)).buffer;
  const raw = { rawModuleId: 'module', codeOffset, inlineFrameIndex: 0 };
  const plugin = await timed('start', () => startEngine(engine, host));
  await timed('addRawModule', () =>
    plugin.addRawModule('module', undefined, { url: pathToFileURL(modulePath).href, code }),
  );
  await timed('frame', () => Promise.all([plugin.rawLocationToSourceLocation(raw), plugin.getFunctionInfo(raw)]));
  const variables = await timed('variables', () => plugin.listVariablesInScope(raw));
  await timed('values', async () => {
    for (const { name } of variables.filter((variable) => variable.scope !== 'GLOBAL')) {
      const value = await plugin.evaluate(name, raw, 1n);
      result.values[name] = value.description ?? String(value.value);
    }
  });
  result.coldMs = Math.round(Object.values(result.ms).reduce((a, b) => a + b));
  await plugin.dispose();
  return result;
}

async function debugProgram() {
  const session = new Session();
  session.connectToMainThread();
  const keepAlive = setInterval(() => {}, 1000);
  const next = (event, wanted) =>
    new Promise((resolve) => session.on(event, ({ params }) => wanted(params) && resolve(params)));
  const parsed = next('Debugger.scriptParsed', (script) => script.codeOffset && script.length > workerData.codeOffset);
  await session.post('Debugger.enable');
  const { scriptId, codeOffset } = await parsed;
  const location = { scriptId, lineNumber: 0, columnNumber: codeOffset + workerData.codeOffset };
  await session.post('Debugger.setBreakpoint', { location });
  const paused = next('Debugger.paused', () => true);
  parentPort.postMessage('armed');
  const result = await measure(workerData, hostFor(session, (await paused).callFrames[0].callFrameId));
  // console.log would wait for the paused thread.
  writeSync(1, `${JSON.stringify(result)}\n`);
  await session.post('Debugger.disable');
  clearInterval(keepAlive);
}

await (isMainThread ? runProgram(process.argv.slice(2)) : debugProgram());
