// Shows the value under the pointer. Go picks the expression and fills the hover section.
import type { EditorView } from '@codemirror/view';
import { element } from './dom';
import type { Span } from './protocol';

const restMs = 250;
const marginPixels = 8;

export type AskHover = (line: number, column: number) => Promise<Span | null>;

/** Returns a function that hides the value. */
export function bindHover(view: EditorView, ask: AskHover): () => void {
  const popup = element('#hover');
  let timer = 0;

  function hide(): void {
    clearTimeout(timer);
    timer = 0;
    popup.hidden = true;
  }

  async function show(x: number, y: number): Promise<void> {
    const asked = timer;
    const position = view.posAtCoords({ x, y });
    const line = view.state.doc.lineAt(position ?? 0);
    const span = position === null ? null : await ask(line.number, position - line.from);
    if (asked !== timer) return;
    const start = span && view.coordsAtPos(line.from + span.from);
    const end = span && view.coordsAtPos(line.from + span.to);
    if (!start || !end || x < start.left || x > end.right) return hide();
    popup.hidden = false;
    const below = start.bottom < innerHeight / 2;
    popup.style.top = below ? `${start.bottom}px` : '';
    popup.style.bottom = below ? '' : `${innerHeight - start.top}px`;
    popup.style.left = `${Math.max(0, Math.min(start.left, innerWidth - popup.offsetWidth - marginPixels))}px`;
  }

  function later(action: () => void): void {
    clearTimeout(timer);
    timer = window.setTimeout(action, restMs);
  }

  view.contentDOM.onmousemove = (event) => later(event.buttons ? hide : () => show(event.clientX, event.clientY));
  view.contentDOM.onmouseleave = () => later(hide);
  view.scrollDOM.addEventListener('scroll', hide);
  popup.onmouseenter = () => clearTimeout(timer);
  popup.onmouseleave = () => later(hide);
  addEventListener('keydown', (event) => event.key === 'Escape' && hide());
  return hide;
}
