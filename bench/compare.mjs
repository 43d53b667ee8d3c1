// compare.mjs [--runs N] [FILTER]
//
// Measures wasmscope and its peers by turns and prints a Markdown table of medians. FILTER keeps
// the rows whose name holds it. `./build.sh bench` prepares what this needs.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values: flags, positionals } = parseArgs({ options: { runs: { type: 'string' } }, allowPositionals: true });
const root = fileURLToPath(new URL('..', import.meta.url));
const corpus = (name) => join(process.env.WASMSCOPE_CACHE, 'corpus', name);
const work = join(process.env.WASMSCOPE_CACHE, 'bench');
const wasmscope = join(root, 'dist/wasmscope');
const plugin = join(root, 'dist/plugin/index.mjs');
const big = corpus('big.wasm');
const peerCore = join(work, 'node_modules/@vscode/dwarf-debugging/dist/SymbolsBackend.wasm');

function prepare() {
  mkdirSync(work, { recursive: true });
  const run = (program, ...args) => execFileSync(program, args, { cwd: work, stdio: ['ignore', 'ignore', 'inherit'] });
  if (!existsSync(peerCore))
    run('npm', 'install', '--prefix', '.', '--ignore-scripts', '@vscode/dwarf-debugging@0.0.2');
  if (!existsSync(join(work, 'sqlite.so')))
    run('gcc', '-g', '-shared', '-fPIC', corpus('src/sqlite3.c'), '-o', 'sqlite.so');
  run('go', '-C', root, 'build', '-o', join(work, 'bind'), './bench/bind');
}

/** Times a whole process, which must print `expected`. */
function whole(command, expected, input) {
  const before = performance.now();
  const { stdout, stderr, status } = spawnSync('/usr/bin/time', ['-f', '%M', ...command], {
    input,
    cwd: work,
    maxBuffer: 1 << 30,
  });
  const ms = performance.now() - before;
  if (status !== 0 || !stdout.includes(expected)) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  return { ms, MiB: Number(stderr.toString().trim().split('\n').at(-1)) / 1024 };
}

/** Times a process so short that starting it from Node would be a third of the figure. */
function brief(command, expected) {
  const count = 100;
  const repeat = `for i in $(seq ${count}); do "$@" || exit; done`;
  return { ms: whole(['sh', '-c', repeat, 'sh', ...command], expected).ms / count };
}

function script(name, ...args) {
  const command = ['--no-warnings', join(root, 'bench', name), ...args];
  return JSON.parse(execFileSync(process.execPath, command, { cwd: work, encoding: 'utf8' }).split('\n')[0]);
}

const engines = (measure) => ({ peer: "Google's engine", ours: () => measure(plugin), theirs: () => measure('peer') });

/** Speed must not come from saying less. Globals are not compared: the peer lists removed ones. */
function asComplete(ours, theirs) {
  const answer = ({ line, sources, locals, mappedLines }) => JSON.stringify({ line, sources, locals, mappedLines });
  if (answer(ours) !== answer(theirs)) throw new Error(`The answers differ:\n${answer(ours)}\n${answer(theirs)}`);
}

function coldStart(module, line, goal, memoryGoal) {
  const measure = (engine) => {
    const result = script('race.mjs', engine, corpus(module), line);
    return { ...result, ms: result.coldMs, MiB: result.engineMiB };
  };
  return {
    name: `Plugin, cold start to variable names, ${module}`,
    goal,
    memoryGoal,
    check: asComplete,
    ...engines(measure),
  };
}

function headerLine(name, step) {
  const line = 'wasm32-wasi/c++/v1/__vector/vector.h:754';
  return { name, goal: 3, ...engines((engine) => ({ ms: script('race.mjs', engine, big, line).ms[step] })) };
}

function liveValues() {
  let offset;
  const measure = (engine) => {
    offset ??= script('race.mjs', plugin, big, 'u0150_fmt.cpp:11').codeOffset;
    const { coldMs, values } = script('live.mjs', engine, big, offset);
    if (engine === plugin && !values.text.includes('first [1, 2, ')) throw new Error(`wrong value: ${values.text}`);
    return { ms: coldMs };
  };
  return { name: 'Plugin, cold start to values at a live pause, big.wasm', goal: 4, ...engines(measure) };
}

function symbolize(name, count, goal, memoryGoal) {
  const sections = execFileSync('llvm-objdump-22', ['-h', big], { encoding: 'utf8' });
  const codeSize = Number.parseInt(/CODE +(\w+)/.exec(sections)[1], 16);
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed % codeSize;
  };
  random();
  const input = Array.from({ length: count }, () => `0x${random().toString(16)}\n`).join('');
  return {
    name,
    goal,
    memoryGoal,
    peer: 'llvm-symbolizer',
    ours: () => whole([wasmscope, 'symbolize', '--code-offsets', big], '/usr/include/', input),
    theirs: () => whole(['llvm-symbolizer-22', '--functions=short', `--obj=${big}`], '/usr/include/', input),
  };
}

function bind(kind, ours, theirs) {
  return {
    name: `Load to a bound ${kind} breakpoint, big.wasm`,
    goal: 5,
    peer: 'lldb -b',
    ours: () => whole(['./bind', big, ...ours], 'u0150_fmt.cpp:'),
    theirs: () => whole(['lldb-22', '-b', '-o', `breakpoint set ${theirs}`, big], 'at u0150_fmt.cpp:'),
  };
}

prepare();
const rows = [
  coldStart('big.wasm', 'u0150_fmt.cpp:11', 10, 5),
  coldStart('ruby.wasm', '3.4/array.c:692', 4, 2),
  coldStart('sqlite-O0.wasm', 'sqlite3.c:82554', 3, 2),
  liveValues(),
  headerLine('Plugin, breakpoint on a header line used by hundreds of units', 'breakpoint'),
  headerLine('Plugin, getMappedLines of that header, after the breakpoint', 'mappedLines'),
  symbolize('`symbolize`, 10,000 random addresses of big.wasm', 10_000, 3, 2),
  symbolize('`symbolize`, one address', 1, 4),
  bind('line', ['u0150_fmt.cpp', '11'], '-f u0150_fmt.cpp -l 11'),
  bind('function', ['u0150_::run'], '-n u0150_::run'),
  {
    name: '`layout` of all types in a native SQLite build',
    goal: 2,
    peer: 'pahole',
    ours: () => brief([wasmscope, 'layout', 'sqlite.so'], 'BtShared'),
    theirs: () => brief(['pahole', 'sqlite.so'], 'BtShared'),
  },
];

function median(results, field) {
  return results.map((result) => result[field]).sort((a, b) => a - b)[results.length >> 1];
}

function printRow(name, peer, ours, theirs, unit, goal) {
  const amount = (n) => `${n < 10 ? n.toFixed(1) : Math.round(n)} ${unit}`;
  const verdict = `${goal}x${theirs / ours < goal ? ', missed' : ''}`;
  const beside = `${peer}: ${amount(theirs)}, or ${(theirs / ours).toFixed(1)}x`;
  console.log(`| ${name} | ${amount(ours)} | ${beside} | ${verdict} | [peers](#beside-other-tools) |`);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}\n`);
console.log('| Work | wasmscope | Beside | Goal | Method |\n|---|---|---|---|---|');
for (const row of rows.filter(({ name }) => name.includes(positionals[0] ?? ''))) {
  const [ours, theirs] = [[], []];
  for (let run = 0; run < Number(flags.runs ?? 7); run++) {
    ours.push(row.ours());
    theirs.push(row.theirs());
  }
  row.check?.(ours[0], theirs[0]);
  printRow(row.name, row.peer, median(ours, 'ms'), median(theirs, 'ms'), 'ms', row.goal);
  if (row.memoryGoal)
    printRow('… its memory', row.peer, median(ours, 'MiB'), median(theirs, 'MiB'), 'MiB', row.memoryGoal);
}
const [ourSize, theirSize] = [join(root, 'dist/plugin/core.wasm'), peerCore].map((file) => statSync(file).size / 1e6);
console.log(
  `| Size of the plugin's wasm core | ${ourSize.toFixed(1)} MB | Google's engine: ${Math.round(theirSize)} MB | | [peers](#beside-other-tools) |`,
);
