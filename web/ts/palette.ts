// The dialog that goes to a file, a function or a line. Go finds the matches.
import { element } from './dom';
import type { Send } from './protocol';

export class Palette {
  #dialog = element<HTMLDialogElement>('#palette');
  #field = element<HTMLInputElement>('#palette input');
  #send: Send;
  #chooseWhenReady = false;

  constructor(send: Send) {
    this.#send = send;
    this.#field.onkeydown = (event) => this.#press(event);
  }

  open(text: string): void {
    this.#field.value = text;
    this.#chooseWhenReady = false;
    this.#dialog.showModal();
    this.#send({ name: 'search', text });
  }

  /** Call when the matches have changed. */
  refresh(): void {
    this.#select(0);
    if (this.#chooseWhenReady) this.#choose();
  }

  #options(): HTMLElement[] {
    return [...this.#dialog.querySelectorAll<HTMLElement>('[role=option]')];
  }

  #select(index: number): void {
    const options = this.#options();
    const chosen = options.at(index % options.length);
    for (const option of options) option.ariaSelected = String(option === chosen);
    this.#field.setAttribute('aria-activedescendant', chosen?.id ?? '');
    chosen?.scrollIntoView({ block: 'nearest' });
  }

  // A quick typist presses Enter before the matches of the last letter are back.
  #choose(): void {
    this.#chooseWhenReady = this.#dialog.querySelector<HTMLElement>('#matches')?.dataset.query !== this.#field.value;
    if (!this.#chooseWhenReady) this.#dialog.querySelector<HTMLElement>('[aria-selected=true]')?.click();
  }

  #press(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) this.#select(this.#options().findIndex((option) => option.ariaSelected === 'true') + step);
    else if (event.key === 'Enter') this.#choose();
    else return;
    event.preventDefault();
  }
}
