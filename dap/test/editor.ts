// An editor for the tests: VS Code's own test client, talking to the real program.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import type { DebugProtocol as P } from '@vscode/debugprotocol';

/** Returns a path that protocol_test.go has built. */
export function built(name: string, file = ''): string {
  return join(process.env[name] ?? assert.fail(`$${name} is not set: run these tests with go test`), file);
}

/** Returns the number of the line that ends in the comment `@marker`. */
export function lineOf(path: string, marker: string): number {
  const index = readFileSync(path, 'utf8')
    .split('\n')
    .findIndex((line) => line.endsWith(`@${marker}`));
  assert.notEqual(index, -1, `${path} has no @${marker}`);
  return index + 1;
}

export function scratch(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), 'dap-'));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export type Stop = P.StoppedEvent['body'] & { threadId: number; frames: P.StackFrame[]; top: P.StackFrame };

export class Editor extends DebugClient {
  /** The adapter's temporary folder, which holds the profile of any browser that it starts. */
  readonly temporary = mkdtempSync(join(tmpdir(), 'dap-'));
  readonly adapter = spawn(built('WASMSCOPE'), ['dap'], { env: { ...process.env, TMPDIR: this.temporary } });
  readonly ended = once(this.adapter, 'exit');
  readonly events: P.Event[] = [];
  private readonly taken = new Set<P.Event>();

  constructor(t: TestContext) {
    super('', '', 'wasmscope');
    this.connect(this.adapter.stdout, this.adapter.stdin);
    t.after(async () => {
      this.adapter.kill();
      await this.ended;
      rmSync(this.temporary, { recursive: true, force: true });
    });
  }

  static async open(t: TestContext, more: Partial<P.InitializeRequestArguments> = {}): Promise<Editor> {
    const editor = new Editor(t);
    const supported = { supportsProgressReporting: true, supportsInvalidatedEvent: true, supportsVariablePaging: true };
    await editor.initializeRequest({ adapterID: 'wasmscope', ...supported, ...more });
    await editor.take('initialized');
    return editor;
  }

  /** Launches a program, and lets it run. */
  async begin(configuration: object): Promise<void> {
    await this.launchRequest(configuration);
    await this.configurationDoneRequest();
  }

  override emit(name: string, event?: P.Event): boolean {
    if (event) this.events.push(event);
    super.emit('any');
    return super.emit(name, event);
  }

  /** Returns the body of the first matching event that has not been taken, once there is one. */
  async take(name: string, matches: (body: P.Event['body']) => boolean = () => true): Promise<P.Event['body']> {
    for (;;) {
      const event = this.events.find((e) => e.event === name && !this.taken.has(e) && matches(e.body));
      if (event) {
        this.taken.add(event);
        return event.body;
      }
      const isOver = this.events.some((e) => e.event === 'terminated' && !this.taken.has(e));
      assert.ok(!isOver, `the session ended without ${name}:\n${this.output()}`);
      await once(this, 'any', { signal: AbortSignal.timeout(60_000) }).catch(() =>
        assert.fail(`no ${name}:\n${this.output()}`),
      );
    }
  }

  output(): string {
    return this.events.map((e) => (e.event === 'output' ? e.body.output : '')).join('');
  }

  async breakAt(path: string, ...breakpoints: (Partial<P.SourceBreakpoint> & { at: string })[]) {
    const lines = breakpoints.map(({ at, ...rest }) => ({ line: lineOf(path, at), ...rest }));
    return (await this.setBreakpointsRequest({ source: { path }, breakpoints: lines })).body.breakpoints;
  }

  async stopped(matches = (body: P.StoppedEvent['body']) => !body.preserveFocusHint): Promise<Stop> {
    const body = await this.take('stopped', matches);
    const frames = (await this.stackTraceRequest({ threadId: body.threadId })).body.stackFrames;
    return { ...body, frames, top: frames[0] };
  }

  async move(command: string, from: Stop, more = {}): Promise<Stop> {
    await this.send(command, { threadId: from.threadId, ...more });
    return this.stopped();
  }

  /** Lets the program run to its end, and returns its exit status. */
  async finish(from?: Stop): Promise<number> {
    if (from) await this.continueRequest({ threadId: from.threadId });
    const { exitCode } = await this.take('exited');
    await this.take('terminated');
    return exitCode;
  }

  async evaluate(frame: P.StackFrame, expression: string, context = 'watch') {
    return (await this.evaluateRequest({ frameId: frame.id, expression, context })).body;
  }

  async value(frame: P.StackFrame, expression: string, context = 'watch'): Promise<string> {
    return (await this.evaluate(frame, expression, context)).result;
  }

  async scope(frame: P.StackFrame, name = 'Locals'): Promise<P.Scope> {
    const { scopes } = (await this.scopesRequest({ frameId: frame.id })).body;
    return scopes.find((scope) => scope.name === name) ?? assert.fail(`no scope ${name}`);
  }

  async rows({ variablesReference }: { variablesReference: number }, more: Partial<P.VariablesArguments> = {}) {
    return (await this.variablesRequest({ variablesReference, ...more })).body.variables;
  }

  async row(parent: { variablesReference: number }, name: string): Promise<P.Variable> {
    return (await this.rows(parent)).find((row) => row.name === name) ?? assert.fail(`no row ${name}`);
  }
}

export function texts(rows: P.Variable[]): string[] {
  return rows.map((row) => `${row.name} = ${row.value}`);
}
