// What the Go controller in web/page sends and accepts.

/** Something that the user did. Elements carry it in data-command, data-text and data-line. */
export interface Command {
  name: string;
  text?: string;
  line?: number;
}

export type Send = (command: Command) => void;

export interface BreakpointMark {
  line: number;
  /** CSS classes: its kind, and whether it is bound and enabled. */
  style: string;
  title: string;
}

/** Which document the editor shows, and what is drawn over it. */
export interface Marks {
  /** Zero if there is no text to show. */
  document: number;
  current?: { line: number; column: number; style: string };
  breakpoints?: BreakpointMark[];
  values?: { line: number; text: string }[];
  /** A line to bring into view. */
  reveal?: number;
}

export interface SourceText {
  name: string;
  text: string;
}

export interface Shortcut {
  /** Such as "Ctrl+Shift+KeyO": modifiers, then a KeyboardEvent's code. */
  keys: string[];
  command: string;
  /** Whether it works only on a live target. */
  live: boolean;
}

/** What changed. Absent members stay as they are. */
export interface Update {
  mode?: 'start' | 'debug' | 'inspect' | 'tools';
  title?: string;
  address?: string;
  tool?: string;
  regions?: Record<string, string>;
  sections?: Record<string, string>;
  marks?: Marks;
  shortcuts?: Shortcut[];
}

/** The part of a line whose value the hover section now shows, in UTF-16 units. */
export interface Span {
  from: number;
  to: number;
}
