// Asking the debugger: the agent pauses, and the debugger reads the question and leaves its answer.
import type { Question } from './protocol';

interface Exchange {
  question: Question;
  heard: boolean;
  answer?: unknown;
}

/** instrument.Halt, whose one statement is `debugger`. */
const halt: (() => void) | undefined = Reflect.get(globalThis, Symbol.for('wasmscope.halt'));

let current: Exchange | undefined;
let listening = true;

/** Whether a debugger still answers. After one has gone, a pause would only trouble the next. */
export const isListening = (): boolean => listening;

export function ask(question: Question): unknown {
  if (!listening) return undefined;
  const exchange: Exchange = { question, heard: false };
  const outer = current;
  current = exchange;
  halt?.();
  current = outer;
  // Nothing pauses during an evaluation at a pause, so only a question that is asked on loading can tell.
  if (!exchange.heard && question.kind === 'instantiate') listening = false;
  return exchange.answer;
}

export function hear(): Question | null {
  if (!current || current.heard) return null;
  current.heard = true;
  return current.question;
}

/** Gives up on a debugger that has not heard the present question, and reports whether it did. */
export function retire(): boolean {
  if (current && !current.heard) listening = false;
  return !listening;
}

export function answer(value: unknown): void {
  if (current) current.answer = value;
}
