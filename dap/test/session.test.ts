import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { built, Editor, lineOf, scratch } from './editor';

const shop = built('SHOP', 'shop.c');
const target = built('SHOP', 'shop.wasm');

function hasBrowser(editor: Editor): boolean {
  return spawnSync('pgrep', ['-f', `user-data-dir=${editor.temporary}`]).status === 0;
}

test('a project that was built elsewhere is debugged, rebuilt and restarted', async (t) => {
  const cwd = scratch(t);
  const source = join(cwd, 'my sources', 'shop.c');
  cpSync(shop, source);
  cpSync(built('SHOP', 'elsewhere.wasm'), join(cwd, 'app.wasm'));
  writeFileSync(join(cwd, 'input.txt'), 'this\n');
  const editor = await Editor.open(t);
  await editor.launchRequest({ cwd, target: 'app.wasm' } as object);
  assert.deepEqual((await editor.send('loadedSources')).body.sources, []);
  await editor.breakAt(source, { at: 'till', hitCondition: '2' });
  await editor.configurationDoneRequest();
  let stop = await editor.stopped();
  assert.deepEqual([stop.top.source?.path, stop.top.line], [source, lineOf(shop, 'till')]);
  await editor.take('loadedSource', (e) => e.source.path === source);
  const [module] = (await editor.modulesRequest({})).body.modules;
  assert.deepEqual([module?.name, module?.id, module?.symbolStatus], ['app.wasm', stop.top.moduleId, 'Symbols loaded']);
  const { progressId } = await editor.take('progressStart', (e) => e.title === 'Reading app.wasm');
  await editor.take('progressEnd', (e) => e.progressId === progressId);
  const library = stop.frames.find((frame) => frame.source?.origin === 'not found')?.source ?? assert.fail();
  await assert.rejects(editor.sourceRequest({ sourceReference: library.sourceReference ?? 0 }), /cannot find/);

  cpSync(built('SHOP', 'optimised.wasm'), join(cwd, 'app.wasm'));
  await editor.send('restart', { arguments: { cwd, target: 'app.wasm' } });
  stop = await editor.stopped();
  assert.match(await editor.value(stop.top, 'price'), /recovered/);

  const changed = { cwd, target: 'app.wasm', stdin: 'input.txt', env: { WHO: 'Ada' }, print: ['till'], maxStops: 1 };
  await editor.send('restart', { arguments: changed });
  await editor.continueRequest(await editor.stopped());
  await editor.take('terminated');
  assert.match(editor.output(), /Ada read this\ntill = 120\n$/);
});

test('an attached Node runs on after the editor leaves', async (t) => {
  const node = spawn(process.execPath, ['--inspect-brk=127.0.0.1:0', built('KINDS', 'kinds.js')]);
  t.after(() => node.kill());
  const exit = once(node, 'exit');
  const [banner] = await once(createInterface(node.stderr), 'line');
  const editor = await Editor.open(t);
  await editor.attachRequest({ address: /ws:\/\/([^/]+)/.exec(banner)?.[1] } as object);
  await editor.breakAt(built('KINDS', 'kinds.cpp'), { at: 'other' });
  await editor.configurationDoneRequest();
  assert.equal(await editor.value((await editor.stopped()).top, 'points[3].y'), '-3');
  await editor.disconnectRequest();
  assert.deepEqual(
    [await editor.ended, await exit],
    [
      [0, null],
      [7, null],
    ],
  );
});

test('threads stop and go on one by one', async (t) => {
  const editor = await Editor.open(t);
  await editor.breakAt(built('THREADS', 'threads.c'), { at: 'work' });
  await editor.begin({ target: built('THREADS', 'threads.html') });
  const [first, second] = [await editor.stopped(), await editor.stopped()];
  assert.deepEqual([await editor.value(first.top, 'mine'), await editor.value(second.top, 'mine')].sort(), [
    '100',
    '101',
  ]);
  const { threads } = (await editor.threadsRequest()).body;
  assert.match(threads.find((thread) => thread.id === first.threadId)?.name ?? '', /worker/);
  assert.equal((await editor.continueRequest(first)).body.allThreadsContinued, false);
  assert.match(await editor.value(second.top, 'number'), /^[01]$/);
  await editor.continueRequest(second);
  await editor.take('output', (e) => e.output === 'joined\n');

  await editor.breakAt(built('THREADS', 'threads.c'), { at: 'together' });
  await editor.send('restart', { arguments: { target: built('THREADS', 'threads.html'), stopAll: true } });
  const stop = await editor.stopped();
  let follower = await editor.stopped((e) => e.preserveFocusHint === true);
  while (!follower.frames.some((frame) => frame.name === 'spin'))
    follower = await editor.stopped((e) => e.preserveFocusHint === true);
  assert.notEqual(follower.threadId, stop.threadId);
  assert.equal((await editor.continueRequest(stop)).body.allThreadsContinued, true);
  await editor.take('output', (e) => e.output === 'joined\n');
});

for (const way of ['closes its pipe', 'kills the adapter']) {
  test(`a spinning program is paused, and no browser stays when the editor ${way}`, async (t) => {
    const editor = await Editor.open(t);
    await editor.begin({ target, args: ['spin'] });
    await editor.take('output', (e) => e.output === 'spinning\n');
    await assert.rejects(editor.stackTraceRequest({ threadId: 1 }), /notStopped/);
    await editor.pauseRequest({ threadId: 1 });
    assert.equal((await editor.stopped()).reason, 'pause');
    assert.ok(hasBrowser(editor));
    if (way === 'closes its pipe') editor.adapter.stdin.end();
    else editor.adapter.kill('SIGKILL');
    assert.deepEqual(await editor.ended, way === 'closes its pipe' ? [0, null] : [null, 'SIGKILL']);
    while (hasBrowser(editor) || readdirSync(editor.temporary).some((name) => name.startsWith('wasmscope'))) {
      await setTimeout(20, null, { signal: t.signal });
    }
  });
}

test('an attach that hangs can be cancelled', async (t) => {
  const silent = createServer().listen(0, '127.0.0.1');
  t.after(() => silent.close());
  await once(silent, 'listening');
  const editor = await Editor.open(t);
  const attaching = editor.attachRequest({ address: `127.0.0.1:${(silent.address() as AddressInfo).port}` } as object);
  await once(silent, 'request');
  await Promise.all([assert.rejects(attaching, /cancelled/), editor.send('cancel', { requestId: 2 })]);
  await editor.take('progressEnd');
});

test('each bad request gets an error, and the adapter goes on', async (t) => {
  await assert.rejects(new Editor(t).threadsRequest(), /first request must be initialize/);
  const editor = await Editor.open(t);
  for (const text of ['{"seq":', '[]', '{"seq":99,"type":"event"}']) {
    editor.adapter.stdin.write(`Content-Length: ${text.length}\r\n\r\n${text}`);
  }
  const bad: [string, unknown, RegExp][] = [
    ['stepBack', {}, /does not support/],
    ['launch', { program: target }, /needs a "target"/],
    ['launch', { target: 5 }, /number for "target"/],
    ['launch', { target: 'missing.wasm' }, /no such file/],
    ['launch', { target, arg: [1] }, /"arg" gives the numbers for "invoke"/],
    ['launch', { target, args: [['nested']] }, /only strings and numbers/],
    ['launch', { target, stdin: 'missing.txt' }, /"stdin"/],
    ['attach', {}, /needs an "address"/],
    ['restart', {}, /no program/],
    ['next', { threadId: 9 }, /no thread 9/],
    ['variables', { variablesReference: -1 }, /earlier pause/],
    ['scopes', 'text', /malformed/],
    ['readMemory', { memoryReference: 'here', count: 1 }, /not an address/],
    ['disassemble', { memoryReference: '0x10', instructionCount: -1 }, /instructionCount/],
  ];
  for (const [command, given, error] of bad) await assert.rejects(editor.send(command, given), error);
  editor.adapter.stdin.write('GET / HTTP/1.1\r\nHost: here\r\n\r\n');
  assert.deepEqual(await editor.ended, [1, null]);
});
