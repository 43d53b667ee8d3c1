import assert from 'node:assert/strict';
import { test } from 'node:test';
import { built, Editor, lineOf, type Stop } from './editor';

const shop = built('SHOP', 'shop.c');
const target = built('SHOP', 'shop.wasm');

test('line breakpoints take conditions, hit counts and messages', async (t) => {
  const editor = await Editor.open(t);
  const [moved, conditional, counted, , malformed] = await editor.breakAt(
    shop,
    { at: 'comment' },
    { at: 'cost', condition: 'order.count == 2' },
    { at: 'return', hitCondition: '3' },
    { at: 'return', logMessage: 'cost {cost}' },
    { at: 'sell', hitCondition: 'often' },
  );
  assert.equal(moved?.verified, false);
  assert.match(malformed?.message ?? '', /"often" is not a hit count/);
  await editor.begin({ target });

  const { breakpoint } = await editor.take('breakpoint', (e) => e.breakpoint.id === moved?.id && e.breakpoint.verified);
  assert.equal(breakpoint.line, lineOf(shop, 'comment') + 1);
  let stop = await editor.stopped();
  assert.deepEqual([stop.reason, stop.hitBreakpointIds, stop.top.source?.path], ['breakpoint', [moved?.id], shop]);
  stop = await editor.move('continue', stop);
  assert.deepEqual([stop.hitBreakpointIds, await editor.value(stop.top, 'till')], [[conditional?.id], '120']);

  // An editor sends a file's whole list again for each change, which must not start the counts afresh.
  const [kept] = await editor.breakAt(
    shop,
    { at: 'return', hitCondition: '3' },
    { at: 'return', logMessage: 'cost {cost}' },
  );
  assert.equal(kept?.id, counted?.id);
  stop = await editor.move('continue', stop);
  assert.equal(await editor.value(stop.top, 'cost'), '30');
  assert.equal(await editor.finish(stop), 0);
  assert.match(editor.output(), /^cost 10\ncost 20\ncost 30\ntill 220\n/);
  const logged = await editor.take('output', (e) => e.output === 'cost 10\n');
  assert.deepEqual([logged.source.path, logged.line], [shop, lineOf(shop, 'return')]);
});

test('function and instruction breakpoints, steps and disassembly', async (t) => {
  const editor = await Editor.open(t, { linesStartAt1: false, columnsStartAt1: false });
  const place = ({ top }: Stop) => [top.name, top.line + 1];
  await editor.setFunctionBreakpointsRequest({ breakpoints: [{ name: 'sell' }, { name: 'sel' }] });
  await editor.begin({ target });
  let stop = await editor.stopped();
  assert.deepEqual([stop.reason, ...place(stop)], ['function breakpoint', 'sell', lineOf(shop, 'cost')]);
  await editor.take('breakpoint', (e) => /sel\b.*\bsell/.test(e.breakpoint.message));
  await editor.setFunctionBreakpointsRequest({ breakpoints: [] });

  stop = await editor.move('stepIn', await editor.move('next', stop));
  assert.deepEqual(place(stop), ['doubled [inlined]', lineOf(shop, 'doubled')]);
  const { body } = await editor.stackTraceRequest({ threadId: stop.threadId, startFrame: 1, levels: 1 });
  assert.deepEqual([body.stackFrames, body.totalFrames], [stop.frames.slice(1, 2), stop.frames.length]);

  const memoryReference = stop.top.instructionPointerReference ?? '';
  const list = async (instructionOffset: number, instructionCount: number) =>
    (await editor.disassembleRequest({ memoryReference, instructionOffset, instructionCount })).body?.instructions ??
    [];
  const wide = await list(-2000, 4000);
  assert.deepEqual([wide.length, wide[0]?.address], [4000, '-1']);
  assert.deepEqual([wide[2000]?.address, wide[2000]?.line], [memoryReference, stop.top.line]);
  assert.ok(wide.some((row) => row.symbol === 'main') && wide.some((row) => /call \d+ sell/.test(row.instruction)));
  for (let from = -2000; from < 1900; from += 97) {
    assert.deepEqual(await list(from, 100), wide.slice(from + 2000, from + 2100));
  }
  stop = await editor.move('stepIn', stop, { granularity: 'instruction' });
  assert.equal(stop.top.instructionPointerReference, wide[2001]?.address);

  await editor.send('setInstructionBreakpoints', { breakpoints: [{ instructionReference: memoryReference }] });
  stop = await editor.move('stepOut', await editor.move('stepOut', stop));
  assert.deepEqual(place(stop), ['main', lineOf(shop, 'sell')]);
  const [returned] = await editor.rows(await editor.scope(stop.top));
  assert.deepEqual([returned?.name, returned?.value, returned?.evaluateName], ['sell() returned', '10', undefined]);
  stop = await editor.move('continue', stop);
  assert.deepEqual([stop.reason, stop.top.instructionPointerReference], ['instruction breakpoint', memoryReference]);
});

test('data breakpoints work after the restart that they ask for', async (t) => {
  const editor = await Editor.open(t);
  const watch = async ({ variablesReference }: { variablesReference: number }, name: string) => {
    const { body } = await editor.dataBreakpointInfoRequest({ variablesReference, name });
    const set = await editor.setDataBreakpointsRequest({ breakpoints: [{ dataId: body.dataId ?? '' }] });
    return { ...body, ...set.body.breakpoints[0] };
  };
  await editor.breakAt(shop, { at: 'cost', hitCondition: '1' });
  await editor.begin({ target });
  let stop = await editor.move('next', await editor.stopped());
  const global = await watch(await editor.scope(stop.top, 'Globals'), 'till');
  assert.deepEqual([global.verified, global.canPersist], [false, true]);
  assert.deepEqual(await editor.take('wasmscope.restartNeeded'), { expression: 'till' });

  await editor.send('restart');
  stop = await editor.stopped();
  assert.deepEqual([stop.reason, stop.top.name], ['breakpoint', 'sell'], editor.output());
  stop = await editor.move('continue', stop);
  assert.deepEqual([stop.reason, stop.hitBreakpointIds], ['data breakpoint', [global.id]]);
  assert.deepEqual([stop.description, stop.top.line], ['till changed from 100 to 120', lineOf(shop, 'till')]);

  const caller = await editor.scope(stop.frames[1] ?? assert.fail());
  const padding = await watch(await editor.row(caller, 'last'), '[[Padding]]');
  assert.deepEqual([padding.verified, padding.description], [true, 'padding(*(last))']);
  const member = await watch(await editor.row(caller, 'last'), 'count');
  assert.deepEqual([member.verified, member.description], [true, 'last->count']);
  stop = await editor.move('continue', stop);
  assert.deepEqual([stop.top.name, stop.description], ['main', 'last->count changed from 1 to 2']);
});

test('a trap is shown in the own source, and ends the program with a failure', async (t) => {
  const editor = await Editor.open(t);
  await editor.begin({ target, args: ['assert'] });
  const stop = await editor.stopped();
  const shown = stop.frames.find((frame) => frame.source && frame.source.presentationHint !== 'deemphasize');
  assert.deepEqual([stop.reason, shown?.name, shown?.line], ['exception', 'main', lineOf(shop, 'assert')]);
  const { body } = await editor.exceptionInfoRequest({ threadId: stop.threadId });
  assert.equal(body.exceptionId, 'abort');
  assert.match(body.description ?? '', /strcmp\(mode, "assert"\)/);
  assert.equal(await editor.finish(stop), 1);
});

test('memory checks name the block, and report leaks', async (t) => {
  const editor = await Editor.open(t);
  await editor.begin({ target, args: ['heap'], checkMemory: true });
  const stop = await editor.stopped();
  const { body } = await editor.exceptionInfoRequest({ threadId: stop.threadId });
  assert.deepEqual([body.exceptionId, stop.top.line], ['use-after-free', lineOf(shop, 'freed')]);
  assert.match(body.details?.stackTrace ?? '', new RegExp(`allocated[^]*shop.c:${lineOf(shop, 'malloc')}`));
  await editor.finish(stop);
  assert.match(editor.output(), /10 bytes in 2 blocks.*at main/s);
});
