// The messages between the devtools page, which owns the core, and the sidebar's page.

/** The sidebar greets its sibling frames with this and a port. */
export const greeting = 'wasmscope sidebar';

/** A pause is `drawn` once DevTools has filled in the panes above this one. */
export type PauseStage = 'paused' | 'drawn' | 'running';

export type ToSidebar =
  | { kind: 'sections'; sections: Record<string, string> }
  | { kind: 'pause'; stage: PauseStage }
  | { kind: 'theme'; dark: boolean }
  | { kind: 'notice'; text: string };

export type FromSidebar =
  | { kind: 'action'; action: unknown }
  | { kind: 'debugFile'; module: string; file: File }
  | { kind: 'height'; pixels: number };
