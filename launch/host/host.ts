// Runs a bare module with WASI preview 1, and reports its output and its end to the debugger.
import { fileCalls, openStreams, unread } from './files';
import { bytes, setMemory, view } from './memory';
import { Output, type Report, report } from './output';
import { connect, finish, type Integer } from './remote';
import { timeCalls } from './time';

/** What launch/host.go writes into the page. */
interface Program {
  module: string;
  args: string[];
  env: string[];
  inputIsFile: boolean;
  /** Whether the module can open files. */
  opensFiles: boolean;
  /** Exports to call first, such as _initialize. */
  prepare: string[];
  entry: string;
  values: { type: string; text: string }[];
}

const program: Program = JSON.parse(document.getElementById('program')?.textContent ?? '');
const outputs = [new Output('stdout'), new Output('stderr')];
let ended = false;

function end(how: Report): void {
  if (ended) return;
  ended = true;
  for (const output of outputs) output.close();
  unread(); // The shell may hand the same standard input to another command.
  const errno = finish();
  report(errno ? { failure: `a write to a file failed, with WASI's error ${errno}` } : how);
}

/** Makes the two calls by which a program gets a list of strings: its arguments or its environment. */
function listCalls(name: string, list: string[]): Record<string, (first: number, second: number) => number> {
  const strings = list.map((text) => new TextEncoder().encode(`${text}\0`));
  return {
    [`${name}_sizes_get`](count: number, size: number): number {
      view().setUint32(count, strings.length, true);
      view().setUint32(
        size,
        strings.reduce((sum, string) => sum + string.length, 0),
        true,
      );
      return 0;
    },
    [`${name}_get`](pointers: number, buffer: number): number {
      let address = buffer;
      for (const [i, string] of strings.entries()) {
        view().setUint32(pointers + 4 * i, address, true);
        bytes(address, string.length).set(string);
        address += string.length;
      }
      return 0;
    },
  };
}

const badAddress = 21;
const notImplemented = 52;

const calls = {
  ...fileCalls,
  ...timeCalls,
  ...listCalls('args', program.args),
  ...listCalls('environ', program.env),
  random_get(address: number, length: number): number {
    const most = 65536; // The browser gives no more at once, and none to shared memory.
    for (let done = 0; done < length; done += most) {
      const size = Math.min(most, length - done);
      bytes(address + done, size).set(crypto.getRandomValues(new Uint8Array(size)));
    }
    return 0;
  },
  sched_yield: () => 0,
  proc_raise: () => notImplemented,
};

/** Gives a call unsigned arguments, and makes an address outside memory its error. */
function guarded(call: (...values: never[]) => number): (...values: Integer[]) => number {
  return (...values) => {
    try {
      return call(...(values.map((value) => (typeof value === 'number' ? value >>> 0 : value)) as never[]));
    } catch (error) {
      if (error instanceof RangeError && !error.message.includes('call stack')) return badAddress;
      throw error;
    }
  };
}

const system: WebAssembly.ModuleImports = {
  ...Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, guarded(call)])),
  proc_exit(code: number): never {
    end({ code });
    throw 'exit';
  },
};

function checkImports(module: WebAssembly.Module): void {
  const missing = WebAssembly.Module.imports(module)
    .filter((wanted) => wanted.module !== 'wasi_snapshot_preview1' || !Object.hasOwn(system, wanted.name))
    .map((wanted) => `${wanted.module}.${wanted.name}`);
  if (missing.length === 0) return;
  const list = missing.slice(0, 20).join(', ') + (missing.length > 20 ? ` and ${missing.length - 20} more` : '');
  throw `it imports ${list}, which WASI does not provide: run the page or the script that loads it`;
}

function run(instance: WebAssembly.Instance): void {
  setMemory(instance.exports.memory);
  const call = (name: string, ...values: unknown[]) =>
    (instance.exports[name] as (...values: unknown[]) => unknown)(...values);
  for (const name of program.prepare) call(name);
  const values = program.values.map(({ type, text }) => (type === 'i64' ? BigInt(text) : Number(text)));
  const result = call(program.entry, ...values);
  // With memory checks, this is the moment to look for leaks. The result may point to a block.
  Reflect.get(globalThis, Symbol.for('wasmscope'))?.exit([result].flat());
  end({ code: 0, result: result === undefined ? undefined : String(result) });
}

function fail(error: unknown): void {
  end({ failure: error instanceof Error && error.name === 'RuntimeError' ? `trap: ${error.message}` : String(error) });
}

// Nothing here catches what the program throws, so that V8 knows at the throw that it is fatal.
// The report waits until the browser has passed the exception, with its stack, to the debugger.
addEventListener('error', (event) => setTimeout(fail, 0, event.error ?? event.message));
addEventListener('unhandledrejection', (event) => fail(event.reason));
openStreams(
  program.inputIsFile,
  outputs.map((output) => output.write),
);
Promise.all([WebAssembly.compileStreaming(fetch(program.module)), program.opensFiles && connect()])
  .then(([module]) => {
    checkImports(module);
    return WebAssembly.instantiate(module, { wasi_snapshot_preview1: system });
  })
  .then((instance) => setTimeout(run, 0, instance));
