// Call stacks of allocations. Each is captured once, sent to the debugger, and from then on known by a number.

/** The debugger's binding. It takes a stack's number and its frames, innermost first. */
declare const wasmscopeStack: ((text: string) => void) | undefined;

/** Enough for the frames that are shown, with those of JavaScript and of recursion among them. */
const capturedFrames = 64;
/** A stack's number has the agent's own number above these bits, since threads read each other's blocks. */
const indexBits = 20;
const mostStacks = 200_000;
/** This bit of the number says that JavaScript called the allocator, and so may hold the only pointer to the block. */
export const calledByJavaScript = 2 ** (indexBits - 1);

export function callSites(limit: number): NodeJS.CallSite[] {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Error.stackTraceLimit = limit;
  Error.prepareStackTrace = (_, sites) => sites;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Error.captureStackTrace(holder);
  const sites = holder.stack;
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  return Array.isArray(sites) ? sites : [];
}

const numbers = new Map<number, number>();
let agentNumber = 0;

export const getAgentNumber = (): number => agentNumber;

export function setAgentNumber(agent: number): void {
  agentNumber = agent;
}

/** Returns the number of the present stack, given its hash. It is never 0. */
export function stackNumber(hash: number): number {
  return numbers.get(hash) ?? record(hash);
}

const isWasm = (site: NodeJS.CallSite): boolean => site.getFileName()?.startsWith('wasm://') ?? false;

/** Emscripten's `invoke_` functions do not count: they only pass a call on, to catch what it throws. */
function isCallFromJavaScript(sites: NodeJS.CallSite[]): boolean {
  const callers = sites.slice(sites.findIndex(isWasm) + 1);
  const firstInWasm = callers.findIndex(isWasm);
  const names = (firstInWasm < 0 ? callers : callers.slice(0, firstInWasm)).map((site) => site.getFunctionName() ?? '');
  const passesOn = (name: string): boolean => /^(invoke_|dynCall|$)|<computed>/.test(name);
  return names.length > 0 && !(names.at(-1)?.startsWith('invoke_') && names.every(passesOn));
}

function record(hash: number): number {
  const unrecorded = agentNumber * 2 ** indexBits;
  if (numbers.size >= mostStacks || typeof wasmscopeStack !== 'function') return unrecorded;
  const sites = callSites(capturedFrames);
  const number = unrecorded + numbers.size + 1 + (isCallFromJavaScript(sites) ? calledByJavaScript : 0);
  numbers.set(hash, number);
  let text = `${number}`;
  let previous: string | undefined;
  for (const site of sites.filter(isWasm)) {
    const url = site.getFileName() ?? '';
    text += `${url === previous ? '' : `\n${url}`}\n${(site.getColumnNumber() ?? 0) - 1}`;
    previous = url;
  }
  wasmscopeStack(text);
  return number;
}
