import { closest } from './dom';
import type { Shortcut } from './protocol';

/** Command stands for Ctrl on a Mac. Punctuation goes by its place on the keyboard, as in DevTools. */
function nameOf(event: KeyboardEvent): string {
  const letter = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : '';
  const held = [(event.ctrlKey || event.metaKey) && 'Ctrl', event.altKey && 'Alt', event.shiftKey && 'Shift'];
  return [...held.filter(Boolean), letter || event.code || event.key].join('+');
}

/** Runs the command of each key in Go's table, ahead of the editor and the browser. */
export function bindShortcuts(table: () => Shortcut[], run: (command: string) => void): void {
  addEventListener(
    'keydown',
    (event) => {
      const name = nameOf(event);
      const { mode } = document.body.dataset;
      const plain = !name.startsWith('Ctrl') || event.getModifierState('AltGraph');
      const typing = closest(event, 'input, textarea') && event.key.length === 1 && plain;
      const shortcut = table().find(({ keys, live }) => keys.includes(name) && (!live || mode === 'debug'));
      // With no source on show, the browser's own search is the useful one.
      const idle = mode === 'start' || (mode === 'tools' && shortcut?.command === 'find');
      if (!shortcut || typing || idle) return;
      event.preventDefault();
      event.stopPropagation();
      run(shortcut.command);
    },
    { capture: true },
  );
}
