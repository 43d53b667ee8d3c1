// Runs a bare module with WASI, and reports its output and its end to the debugger.
import { ConsoleStdout, File, OpenFile, PreopenDirectory, WASI } from '@bjorn3/browser_wasi_shim';

/** What launch/host.go writes into the page. */
interface Program {
  module: string;
  args: string[];
  env: string[];
  /** Exports to call first, such as _initialize. */
  prepare: string[];
  entry: string;
  values: { type: string; text: string }[];
}

/** The counterpart of debugger.Report. */
type Report = { stream: string; text: string } | { code: number; result?: string } | { failure: string };

declare const wasmscopeReport: ((json: string) => void) | undefined;

const program: Program = JSON.parse(document.getElementById('program')?.textContent ?? '');
let ended = false;

function report(what: Report): void {
  if (typeof wasmscopeReport === 'function') wasmscopeReport(JSON.stringify(what));
}

/** A stream of text, in which a character may be split between two writes. */
class Output extends ConsoleStdout {
  private readonly decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  private text = '';

  constructor(private readonly stream: string) {
    super((bytes) => {
      this.text += this.decoder.decode(bytes, { stream: true });
    });
  }

  flush(): void {
    const text = this.text + (ended ? this.decoder.decode() : '');
    this.text = '';
    if (text) report({ stream: this.stream, text });
  }
}

const outputs = [new Output('stdout'), new Output('stderr')];

function end(how: Report): void {
  if (ended) return;
  ended = true;
  for (const output of outputs) output.flush();
  report(how);
}

const wasi = new WASI(
  program.args,
  program.env,
  [new OpenFile(new File([])), ...outputs, new PreopenDirectory('/', new Map())],
  { debug: false },
);

const system: WebAssembly.ModuleImports = {
  ...wasi.wasiImport,
  // The shim counts UTF-16 units here, which leaves too little room for other than ASCII.
  args_sizes_get(count: number, size: number): number {
    const memory = new DataView(wasi.inst.exports.memory.buffer);
    memory.setUint32(count, program.args.length, true);
    memory.setUint32(size, new TextEncoder().encode(program.args.join('\0')).length + 1, true);
    return 0;
  },
  // One write is one report, however many buffers it gathers.
  fd_write(...values: number[]): unknown {
    const status = wasi.wasiImport.fd_write?.(...values);
    for (const output of outputs) output.flush();
    return status;
  },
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
  wasi.inst = instance as unknown as WASI['inst'];
  const call = (name: string, ...values: unknown[]) =>
    (instance.exports[name] as (...values: unknown[]) => unknown)(...values);
  for (const name of program.prepare) call(name);
  const values = program.values.map(({ type, text }) => (type === 'i64' ? BigInt(text) : Number(text)));
  const result = call(program.entry, ...values);
  end({ code: 0, result: result === undefined ? undefined : String(result) });
}

function fail(error: unknown): void {
  end({ failure: error instanceof Error && error.name === 'RuntimeError' ? `trap: ${error.message}` : String(error) });
}

// Nothing here catches what the program throws, so that V8 knows at the throw that it is fatal.
// The report waits until the browser has passed the exception, with its stack, to the debugger.
addEventListener('error', (event) => setTimeout(fail, 0, event.error ?? event.message));
addEventListener('unhandledrejection', (event) => fail(event.reason));
WebAssembly.compileStreaming(fetch(program.module))
  .then((module) => {
    checkImports(module);
    return WebAssembly.instantiate(module, { wasi_snapshot_preview1: system });
  })
  .then((instance) => setTimeout(run, 0, instance));
