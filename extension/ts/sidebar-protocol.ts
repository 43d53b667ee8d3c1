// The messages between the devtools page, which owns the core, and the sidebar's page.

/** The sidebar greets its sibling frames with this and a port. */
export const greeting = 'wasmscope sidebar';

export type ToSidebar =
  | { kind: 'sections'; sections: Record<string, string> }
  | { kind: 'pause'; paused: boolean }
  | { kind: 'theme'; dark: boolean }
  | { kind: 'notice'; text: string };

export type FromSidebar =
  | { kind: 'action'; action: unknown }
  | { kind: 'debugFile'; module: string; file: File }
  | { kind: 'height'; pixels: number };
