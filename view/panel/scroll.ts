// What stays in view when a section is drawn again.

/** How close to its end, in pixels, the console still counts as being there. */
const endSlack = 4;

/**
 * Returns a function to call after the update. The console follows new messages only while it is
 * scrolled to its end, or when the user has entered an expression. Otherwise the same message stays on top.
 */
export function rememberScroll(section: HTMLElement): () => void {
  const entries = () => [...section.querySelectorAll<HTMLElement>('[role="log"] > *')];
  const lastInput = () => entries().findLast((entry) => entry.matches('.ws-entry-input'));
  const atEnd = section.scrollHeight - section.scrollTop - section.clientHeight <= endSlack;
  const edge = section.getBoundingClientRect().top;
  const top = atEnd ? undefined : entries().find((entry) => entry.getBoundingClientRect().bottom > edge);
  const [topId, topAt] = [top?.id, top?.getBoundingClientRect().top ?? 0];
  const [inputId, last] = [lastInput()?.id, entries().at(-1)];
  const [lastId, lastText] = [last?.id, last?.textContent];

  return () => {
    const newLast = entries().at(-1);
    if (!newLast) return;
    const hasNewInput = (lastInput()?.id ?? inputId) !== inputId;
    const grew = newLast.id !== lastId || newLast.textContent !== lastText;
    if (hasNewInput || (atEnd && grew)) {
      section.scrollTop = section.scrollHeight;
    } else if (topId) {
      const kept = document.getElementById(topId);
      section.scrollTop = kept ? section.scrollTop + kept.getBoundingClientRect().top - topAt : 0;
    }
  };
}

const selectedSelector = '[role="option"][aria-selected="true"]';

/** Names the selected frame or thread, so that a change of it can be noticed. */
export function selectedOption(section: HTMLElement): string {
  const option = section.querySelector<HTMLElement>(selectedSelector);
  return `${option?.dataset.id} ${option?.textContent}`;
}

/** Scrolls the list alone, so that the panes around it stay where the user put them. */
export function scrollToOption(section: HTMLElement): void {
  const option = section.querySelector(selectedSelector);
  const list = option?.parentElement;
  if (!option || !list) return;
  const [inner, outer] = [option.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0);
}
