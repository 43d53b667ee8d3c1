import assert from 'node:assert/strict';
import { test } from 'node:test';
import { built, Editor, lineOf, texts } from './editor';

const shop = built('SHOP', 'shop.c');

test('values at a stop in C', async (t) => {
  const editor = await Editor.open(t);
  await editor.breakAt(shop, { at: 'till', hitCondition: '<=2' });
  await editor.begin({ target: built('SHOP', 'shop.wasm'), summary: { Order: '{count} of {weight} kg' } });
  const stop = await editor.stopped();
  const { top } = stop;
  const locals = await editor.scope(top);
  const order = await editor.row(locals, 'order');

  await t.test('a struct has a row for its padding', async () => {
    const members = await editor.rows(order);
    assert.deepEqual(texts(members), [
      "grade = 65 'A'",
      'weight = 2.5',
      'count = 1',
      '[[Padding]] = 14 B padding at 1–7, 17–23',
    ]);
    assert.deepEqual([members[1]?.type, members[1]?.evaluateName], ['double', 'order.weight']);
    assert.equal(texts(await editor.rows(locals, { format: { hex: true } }))[1], 'price = 0xa');
    const last = await editor.row(await editor.scope(stop.frames[1] ?? assert.fail()), 'last');
    assert.match(last.value, /^0x\w+ → 1 of 2.5 kg/);
  });

  await t.test('a long array comes in pages, or else in ranges', async () => {
    const squares = await editor.row(await editor.scope(top, 'Globals'), 'squares');
    assert.equal(squares.indexedVariables, 1000);
    const end = await editor.rows(squares, { filter: 'indexed', start: 998, count: 50 });
    assert.deepEqual([...texts(end), end[1]?.evaluateName], ['[998] = 996004', '[999] = 998001', 'squares[999]']);
    assert.deepEqual(await editor.rows(squares, { filter: 'named' }), []);
    assert.equal((await editor.row(await editor.row(squares, '[900 … 999]'), '[950]')).value, '902500');
  });

  await t.test('only the console may call, and a summary is the text of its type', async () => {
    await assert.rejects(editor.value(top, 'sell(order, 0)', 'watch'), /called only by/);
    assert.equal(await editor.value(top, 'sell(order, 0)', 'repl'), '0');
    assert.equal(await editor.value(top, 'order', 'hover'), '1 of 2.5 kg');
  });

  await t.test('only the console may assign', async () => {
    for (const context of ['watch', 'hover', 'clipboard']) await assert.rejects(editor.value(top, 'till = 5', context));
    assert.equal(await editor.value(top, 'till', 'hover'), '100');
    assert.equal(await editor.value(top, 'till = till + 1', 'repl'), '101');
    await assert.rejects(editor.value(top, 'tll'), /till/);
  });

  await t.test('completion counts columns in UTF-16', async () => {
    const text = '"😀" == order.we + 1';
    const { body } = await editor.completionsRequest({ frameId: top.id, text, column: text.indexOf(' +') + 1 });
    const start = text.indexOf('we') + 1;
    assert.deepEqual(body.targets, [{ label: 'weight', detail: 'double', type: 'variable', start, length: 2 }]);
  });

  await t.test('edits are checked, and reach the program', async () => {
    const set = ({ variablesReference }: { variablesReference: number }, name: string, value: string) =>
      editor.setVariableRequest({ variablesReference, name, value });
    await assert.rejects(set(order, 'count', '300'), /does not fit/);
    await assert.rejects(set(order, '[[Padding]]', '0'), /not a variable/);
    assert.equal((await set(locals, 'cost', 'price * 5')).body.value, '50');
    await editor.take('invalidated');
    assert.equal((await editor.row(locals, 'cost')).value, '50');
    const { body } = await editor.send('setExpression', { frameId: top.id, expression: 'order.weight', value: '4' });
    assert.deepEqual([body.value, (await editor.row(order, 'weight')).value], ['4', '4']);
  });

  await t.test('memory is read up to its end, and written', async () => {
    const { memoryReference } = await editor.evaluate(top, 'till');
    await editor.send('writeMemory', { memoryReference, offset: 1, data: 'AQ==' });
    const { body } = await editor.send('readMemory', { memoryReference, count: 8 << 20 });
    const data = Buffer.from(body.data, 'base64');
    assert.equal(data.readInt32LE(), 357);
    assert.deepEqual([(Number(body.address) + data.length) % 65536, data.length + body.unreadableBytes], [0, 8 << 20]);
    await assert.rejects(editor.send('writeMemory', { memoryReference: '0xfffffff0', data: 'AQ==' }), /outside memory/);
  });

  await t.test('nothing of an earlier stop can be read at the next', async () => {
    const next = await editor.move('continue', stop);
    assert.equal(await editor.value(next.top, 'till'), '457');
    await assert.rejects(editor.rows(order), /earlier pause/);
    await assert.rejects(editor.value(top, 'till'), /moved on/);
  });
});

test('marks on optimised values survive', async (t) => {
  const editor = await Editor.open(t);
  await editor.begin({ target: built('SHOP', 'optimised.wasm'), break: 'sell' });
  const { top } = await editor.stopped();
  assert.equal((await editor.row(await editor.scope(top), 'price')).value, '10 (recovered: as on entry)');
  assert.equal(await editor.value(top, 'price', 'hover'), '10 (recovered: as on entry)');
});

test('C++ under Node: throws, containers and JavaScript frames', async (t) => {
  const editor = await Editor.open(t);
  await editor.setExceptionBreakpointsRequest({
    filters: [],
    filterOptions: [{ filterId: 'throw', condition: 'Refusal' }],
  });
  await editor.begin({ target: built('KINDS', 'kinds.js') });
  const stop = await editor.stopped();
  const main = stop.frames.find((frame) => frame.name === 'main') ?? assert.fail();
  assert.deepEqual([stop.reason, main.line], ['exception', lineOf(built('KINDS', 'kinds.cpp'), 'refusal')]);

  const locals = await editor.scope(main);
  const points = await editor.row(locals, 'points');
  assert.deepEqual([points.indexedVariables, points.namedVariables], [250, 1]);
  assert.deepEqual(texts(await editor.rows(points, { filter: 'indexed', start: 249, count: 1 })), [
    '[249] = {x: 249, y: -249}',
  ]);
  const [raw] = await editor.rows(points, { filter: 'named' });
  assert.ok((await editor.rows(raw ?? assert.fail())).some((row) => row.name === '__begin_'));
  const nut = await editor.row(await editor.row(locals, 'stock'), '["nut"]');
  assert.equal(await editor.value(main, nut.evaluateName ?? ''), '5');
  assert.equal((await editor.value(main, 'story', 'clipboard')).length, 5002);

  const script = stop.frames.find((frame) => frame.name === 'callMain') ?? assert.fail();
  assert.equal(script.source?.path, built('KINDS', 'kinds.js'));
  assert.match((await editor.row(await editor.scope(script), '[[No variables]]')).value, /JavaScript/);
  await editor.send('restart');
  assert.equal(await editor.finish(await editor.stopped()), 7);
});

for (const [source, configuration, first] of [
  ['lib.rs', { target: 'lib.wasm', invoke: 'total', arg: ['9007199254740993'] }, 'Some(9007199254740993)'],
  ['main.zig', { target: 'main.wasm' }, '9007199254740993'],
] as const) {
  test(`a row of ${source} has an expression in its own language`, async (t) => {
    const editor = await Editor.open(t);
    await editor.breakAt(built('LANGUAGES', source), { at: 'stop' });
    await editor.begin({ ...configuration, cwd: built('LANGUAGES') });
    const stop = await editor.stopped();
    const row = await editor.row(await editor.row(await editor.scope(stop.top), 'stock'), '[0]');
    assert.deepEqual(
      [row.value, row.evaluateName, await editor.value(stop.top, 'stock[0]')],
      [first, 'stock[0]', first],
    );
    assert.equal(await editor.finish(stop), 0);
  });
}
