// What the agent and the debugger say to each other. instrument/protocol.go has the same types, and their meaning.

export interface Manifest {
  watch?: boolean;
  memory?: boolean;
  is64: boolean;
  shared: boolean;
  prefix: string;
  hooks: (keyof Hooks)[];
  hookModule: string;
  startIsLinkers: boolean;
  hasMain: boolean;
  nullEnd: number;
  staticEnd: number;
  poisonsNull: boolean;
  heap?: { hasOtherEntries: boolean; maxPages: number; state?: number[] };
}

/** The answer to an `instantiate` question. The twin's bytes come before it. */
export interface Plan {
  twin: number;
  agent: number;
  manifest: Manifest;
  watches: Watches;
}

export interface Watches {
  version: number;
  ranges: Watch[];
}

export interface Watch {
  id: number;
  start: number;
  size: number;
  twin: number;
  space?: number;
  filter?: string;
}

export interface Change {
  id: number;
  address: number;
  old: string;
  new: string;
  byJavaScript: boolean;
}

export interface Block {
  start: number;
  size: number;
  allocated: number;
  freed: number;
}

export interface Fault {
  kind: 'null' | 'stack' | 'heap' | 'free' | 'margin';
  address: number;
  size?: number;
  writes?: boolean;
  block?: Block;
  limit?: number;
}

export interface Group {
  allocated: number;
  bytes: number;
  count: number;
}

export type Question =
  | { kind: 'instantiate'; exports: string[] }
  | { kind: 'unchecked'; reason: string }
  | { kind: 'write'; changes: Change[]; shared: boolean }
  | { kind: 'fault'; fault: Fault }
  | { kind: 'exit'; space: number; roots?: number[] };

/** The functions that the twin calls. `context` is a hash of the call stack, and -1 stands for a missing argument. */
export interface Hooks {
  beforeWrite(address: number, size: number): void;
  afterWrite(): void;
  crossed(): void;
  access(base: number, offset: number, size: number, flags: number): void;
  range(address: number, size: number, flags: number): void;
  stack(lowered: number, previous: number): void;
  exit(): void;
  allocate(context: number, size: number, alignment: number): number;
  allocateZeroed(context: number, size: number, alignment: number, count: number): number;
  allocateInto(context: number, size: number, alignment: number, into: number): number;
  reallocate(context: number, size: number, alignment: number, pointer: number): number;
  free(context: number, pointer: number): void;
  usableSize(context: number, pointer: number): number;
}

export const accessWrites = 1;
export const accessScansWords = 2;
