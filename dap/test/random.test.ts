import assert from 'node:assert/strict';
import { test } from 'node:test';
import { built, Editor } from './editor';

/** The arguments of the requests that leave the program where it is. */
const requests: Record<string, string[]> = {
  stackTrace: ['threadId', 'startFrame', 'levels'],
  scopes: ['frameId'],
  variables: ['variablesReference', 'start', 'count', 'filter'],
  evaluate: ['expression', 'frameId'],
  completions: ['text', 'frameId', 'column', 'line'],
  dataBreakpointInfo: ['variablesReference', 'name', 'frameId'],
  readMemory: ['memoryReference', 'offset', 'count'],
  disassemble: ['memoryReference', 'offset', 'instructionOffset', 'instructionCount'],
  modules: ['startModule', 'moduleCount'],
  source: ['sourceReference'],
  exceptionInfo: ['threadId'],
};
const numbers = [undefined, 0, 1, 1, 1, 2, 2, 3, 7, 300, -1, -300, 2 ** 31, -(2 ** 53), 2 ** 53];

test('random arguments get an answer or a plain error, and harm nothing', async (t) => {
  const editor = await Editor.open(t);
  await editor.begin({ target: built('SHOP', 'shop.wasm'), break: 'sell hits 1' });
  const stop = await editor.stopped();
  const texts = ['', 'order', 'squares', 'order.', '[[Padding]]', 'indexed', 'named', '😀(', '0x10', '0x10@7', '-1'];
  texts.push(...Array(4).fill(stop.top.instructionPointerReference));
  let state = Number(process.env.RAPID_SEED ?? 1);
  const pick = <T>(from: T[]): T => {
    state = (state * 48271) % 2147483647;
    return from[state % from.length] as T;
  };
  const answered = new Set<string>();
  for (let i = 0; i < 1500; i++) {
    const [command, names] = pick(Object.entries(requests));
    const isText = (name: string) => /^(expression|text|name|filter|memoryReference)$/.test(name);
    const given = Object.fromEntries(names.map((name) => [name, isText(name) ? pick(texts) : pick(numbers)]));
    await editor.send(command, given).then(
      () => answered.add(command),
      (error) => assert.doesNotMatch(error.message, /fault to report/, `${command} ${JSON.stringify(given)}`),
    );
  }
  assert.ok(answered.size >= 9, `only ${[...answered]} ever succeeded`);
  assert.equal(await editor.finish(stop), 0);
});
