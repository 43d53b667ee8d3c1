// The browser side of the panel: it shows the HTML that Go renders, and sends back what the user does.
import { Idiomorph } from 'idiomorph';
import './panel.css';
import { linkBitsOnHover } from './hover';
import { actionForKey } from './keys';
import { rememberScroll, scrollToOption, selectedOption } from './scroll';

/** Something that the user did: panel.Action in Go. */
export interface Action {
  action: string;
  id?: string;
  fields?: Record<string, string>;
}

/** What a shell does for the panel. */
export interface PanelHost {
  send(action: Action): void;
  chooseDebugFile(moduleId: string, file: File): void;
}

export interface Panel {
  /** Puts each section's HTML into the element whose `data-section` names it. */
  show(sections: Record<string, string>): void;
}

/** Binds every `[data-section]` element under root to the Go panel behind host. */
export function bindPanel(root: HTMLElement, host: PanelHost): Panel {
  /** Sends the action that the nearest element names in a data attribute. */
  function fire(target: EventTarget | null, attribute: string, fields?: Record<string, string>): void {
    const element = target instanceof Element ? target.closest(`[data-section] [${attribute}]`) : null;
    const id = element?.closest<HTMLElement>('[data-id]')?.dataset.id;
    if (element) host.send({ action: element.getAttribute(attribute) ?? '', id, fields });
  }

  root.addEventListener('click', ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.copy !== undefined) return copy(target);
    const bits = target instanceof Element && target.closest<HTMLElement>('[data-pick] [data-bits]')?.dataset.bits;
    if (bits) return fire(target, 'data-pick', { bits });
    const inForm = target instanceof Element && target.closest('form');
    if (!inForm || (target instanceof HTMLButtonElement && target.type === 'button')) fire(target, 'data-action');
  });
  root.addEventListener('dblclick', ({ target }) => {
    if (target instanceof Element && !target.closest('form, button, input')) fire(target, 'data-edit');
  });
  root.addEventListener('contextmenu', (event) => {
    if (!(event.target instanceof Element) || event.target.closest('form') || !event.target.closest('[data-details]'))
      return;
    event.preventDefault();
    fire(event.target, 'data-details');
  });
  root.addEventListener('input', ({ target }) => {
    if (target instanceof HTMLInputElement) fire(target, 'data-input', { [target.name]: target.value });
  });
  root.addEventListener('change', ({ target }) => {
    if (!(target instanceof HTMLInputElement) || target.dataset.debugFile === undefined) return;
    const file = target.files?.[0];
    if (file) host.chooseDebugFile(target.dataset.debugFile, file);
    target.value = '';
  });
  root.addEventListener('submit', (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || !form.dataset.submit) return;
    event.preventDefault();
    fire(form, 'data-submit', Object.fromEntries([...new FormData(form)].map(([name, text]) => [name, `${text}`])));
    if ('clear' in form.dataset) form.reset();
  });
  root.addEventListener('keydown', (event) => {
    const next = actionForKey(event);
    if (!next) return;
    event.preventDefault();
    event.stopPropagation();
    if (next.attribute) fire(next.element, next.attribute);
  });
  linkBitsOnHover(root);

  // Slow work, such as ranking every type, starts only once its result could be seen.
  const whenSeen = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      whenSeen.unobserve(target);
      fire(target, 'data-seen');
    }
  });

  return {
    show(sections) {
      for (const [name, html] of Object.entries(sections)) {
        for (const section of root.querySelectorAll<HTMLElement>(`[data-section="${name}"]`)) {
          morph(section, html);
          for (const element of section.querySelectorAll('[data-seen]')) whenSeen.observe(element);
        }
      }
    },
  };
}

/** Updates a section in place, keeping the focus and whatever the user is typing. */
function morph(section: HTMLElement, html: string): void {
  const hadFocus = section.contains(document.activeElement);
  const editor = section.querySelector('[data-autofocus]');
  const selected = selectedOption(section);
  const restoreScroll = rememberScroll(section);
  const content = document.createElement('template');
  content.innerHTML = html;
  removeDropped(section, content.content);
  Idiomorph.morph(section, [...content.content.childNodes], {
    morphStyle: 'innerHTML',
    callbacks: { beforeAttributeUpdated: (name, node) => !(name === 'value' && node instanceof HTMLInputElement) },
  });

  const newEditor = section.querySelector<HTMLInputElement>('[data-autofocus]');
  if (newEditor && newEditor !== editor) {
    newEditor.focus();
    newEditor.select();
  } else if (hadFocus && !section.contains(document.activeElement)) {
    (section.querySelector<HTMLElement>('[tabindex="0"]') ?? section.querySelector('input'))?.focus();
  }
  restoreScroll();
  if (selectedOption(section) !== selected) scrollToOption(section);
}

/** Removes the messages that the console no longer has. Idiomorph would compare each with every new one. */
function removeDropped(section: HTMLElement, next: DocumentFragment): void {
  const kept = new Set([...next.querySelectorAll('[role="log"] > *')].map(({ id }) => id));
  for (const entry of section.querySelectorAll('[role="log"] > *')) {
    if (!kept.has(entry.id)) entry.remove();
  }
}

/** Copies a button's text. DevTools denies its panes the newer clipboard API. */
function copy(button: HTMLElement): void {
  const supply = (event: ClipboardEvent) => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', button.dataset.copy ?? '');
  };
  document.addEventListener('copy', supply);
  if (document.execCommand('copy')) button.animate({ opacity: [0.2, 1] }, 400);
  document.removeEventListener('copy', supply);
}
