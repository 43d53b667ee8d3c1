// Call stacks of allocations. Each is captured once, sent to the debugger, and from then on known by a number.

/** The debugger's binding. It takes a stack's number and its frames, innermost first. */
declare const wasmscopeStack: ((text: string) => void) | undefined;

/** Enough for the frames that are shown, with those of JavaScript and of recursion among them. */
const capturedFrames = 64;
/** A stack's number has the agent's own number above these bits, since threads read each other's blocks. */
const indexBits = 20;
const mostStacks = 200_000;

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

function record(hash: number): number {
  const unrecorded = agentNumber * 2 ** indexBits;
  if (numbers.size >= mostStacks || typeof wasmscopeStack !== 'function') return unrecorded;
  const number = unrecorded + numbers.size + 1;
  numbers.set(hash, number);
  let text = `${number}`;
  let previous: string | undefined;
  for (const site of callSites(capturedFrames)) {
    const url = site.getFileName();
    if (!url?.startsWith('wasm://')) continue;
    text += `${url === previous ? '' : `\n${url}`}\n${(site.getColumnNumber() ?? 0) - 1}`;
    previous = url;
  }
  wasmscopeStack(text);
  return number;
}
