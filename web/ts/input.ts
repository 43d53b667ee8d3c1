// Turns clicks, forms and typing in the page's own HTML into commands.
import { closest, element } from './dom';
import { filesOf, type NamedFile, named } from './folders';
import type { Command, Send } from './protocol';

function commandOf({ dataset }: HTMLElement): Command {
  return { name: dataset.command ?? '', text: dataset.text, line: Number(dataset.line ?? 0) };
}

function submit(event: SubmitEvent, send: Send): void {
  const form = closest<HTMLFormElement>(event, 'form[data-command]');
  if (!form) return;
  event.preventDefault();
  send({ ...commandOf(form), text: String(new FormData(form).get('text')) });
}

const arrowSteps: Record<string, Record<string, number>> = {
  tree: { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity },
  tablist: { ArrowRight: 1, ArrowLeft: -1, Home: -Infinity, End: Infinity },
};

/** Arrow keys move within a tree or a row of tabs, which is one stop for the Tab key. */
function rove(event: KeyboardEvent, send: Send): void {
  const item = closest(event, '[data-region] :is([role=treeitem], [role=tab])');
  const group = item?.closest<HTMLElement>('[role=tree], [role=tablist]');
  if (!item || !group || event.ctrlKey || event.metaKey || event.altKey) return;
  const items = [...group.querySelectorAll<HTMLElement>(`[role=${item.role}]`)];
  const step = arrowSteps[group.role ?? '']?.[event.key];
  const toggles = item.ariaExpanded === { ArrowRight: 'false', ArrowLeft: 'true' }[event.key];
  if (step !== undefined) items[Math.min(Math.max(items.indexOf(item) + step, 0), items.length - 1)]?.focus();
  else if (toggles || event.key === 'Enter' || event.key === ' ') item.click();
  else if (event.key === 'Delete' && item.dataset.close) send({ name: item.dataset.close, text: item.dataset.text });
  else return;
  event.preventDefault();
}

/** Up and Down recall earlier expressions. */
function bindPrompt(prompt: HTMLInputElement): void {
  const history: string[] = [];
  let back = 0;
  prompt.onkeydown = (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    back = Math.min(Math.max(back + step, 0), history.length);
    prompt.value = history[history.length - back] ?? '';
  };
  // On the window, so that the command has been sent by now.
  addEventListener('submit', (event) => {
    if (event.target !== prompt.form) return;
    if (prompt.value && prompt.value !== history.at(-1)) history.push(prompt.value);
    back = 0;
    prompt.value = '';
  });
}

export function bindInput(send: Send): void {
  document.addEventListener('click', (event) => {
    const source = closest(event, '[data-command]:not(form), [data-close-dialog]');
    if (!source || source.ariaDisabled === 'true') return;
    source.closest('dialog')?.close();
    if (source.dataset.command) send(commandOf(source));
  });
  document.addEventListener('input', (event) => {
    const field = closest<HTMLInputElement>(event, '[data-typed]');
    if (field) send({ name: field.dataset.typed ?? '', text: field.value });
  });
  document.addEventListener('submit', (event) => submit(event, send));
  document.addEventListener('keydown', (event) => rove(event, send));
  bindPrompt(element('#prompt'));
}

/** Calls `open` with the files that are dropped anywhere, or chosen on the start screen. */
export function bindFiles(open: (files: NamedFile[]) => void): void {
  const dragging = (on: boolean) => document.body.classList.toggle('dragging', on);
  document.addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    dragging(true);
  });
  document.addEventListener('dragleave', (event) => event.relatedTarget || dragging(false));
  document.addEventListener('drop', (event) => {
    dragging(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void filesOf(event.dataTransfer).then(open);
  });
  document.addEventListener('change', (event) => {
    const chooser = closest<HTMLInputElement>(event, '[data-region] input[type=file]');
    if (!chooser?.files) return;
    if (chooser.files.length > 0) open([...chooser.files].map(named));
    chooser.value = '';
  });
}
