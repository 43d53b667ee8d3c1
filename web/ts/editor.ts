// The read-only source view.
import { standardKeymap } from '@codemirror/commands';
import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension, type StateEffect } from '@codemirror/state';
import {
  type BlockInfo,
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { type AskHover, bindHover } from './hover';
import { languageOf } from './languages';
import { drawMarks, setCodeLines, setMarks } from './marks';
import type { Marks, Send, SourceText } from './protocol';

/** How many documents keep their text and scroll position while another is shown. */
const maxKeptDocuments = 12;

export interface EditorHost {
  send: Send;
  text(document: number): Promise<SourceText>;
  codeLines(document: number): Promise<number[]>;
  hover: AskHover;
}

export class Editor {
  #parent: HTMLElement;
  #host: EditorHost;
  #view: EditorView;
  #hideHover: () => void;
  #kept = new Map<number, { state: EditorState; scroll: StateEffect<unknown> }>();
  #shown = 0;
  #queue: Promise<void> = Promise.resolve();

  constructor(parent: HTMLElement, host: EditorHost) {
    this.#parent = parent;
    this.#host = host;
    this.#view = new EditorView({ parent });
    this.#hideHover = bindHover(this.#view, host.hover);
  }

  /** The line of the cursor, and the text that is selected. */
  get cursor(): { line: number; text: string } {
    const { doc, selection } = this.#view.state;
    const { head, from, to } = selection.main;
    return { line: doc.lineAt(head).number, text: doc.sliceString(from, to) };
  }

  /** A file may take a while to open, and the user may have begun to type elsewhere by then. */
  focus(): void {
    this.#enqueue(() => {
      if (!document.activeElement?.matches('main :is(input, textarea)')) this.#view.focus();
    });
  }

  find(): void {
    if (this.#shown !== 0) openSearchPanel(this.#view);
  }

  show(marks: Marks): void {
    this.#enqueue(() => this.#show(marks));
  }

  // Marks must wait for the text that they belong to.
  #enqueue(work: () => void | Promise<void>): void {
    this.#queue = this.#queue.then(work).catch(reportError);
  }

  async #show(marks: Marks): Promise<void> {
    const switched = marks.document !== this.#shown;
    const effects: StateEffect<unknown>[] = switched ? await this.#switchTo(marks.document) : [];
    const { doc } = this.#view.state;
    const target = marks.reveal ? doc.line(Math.min(marks.reveal, doc.lines)).from : undefined;
    if (target !== undefined && (switched || !this.#inView(target))) {
      effects.push(EditorView.scrollIntoView(target, { y: 'center' }));
    }
    if (target !== undefined || !marks.current) this.#hideHover();
    this.#view.dispatch({
      effects: [...effects, setMarks.of(marks)],
      selection: target === undefined ? undefined : { anchor: target },
    });
  }

  #inView(position: number): boolean {
    const { top, bottom, height } = this.#view.lineBlockAt(position);
    const { scrollTop, clientHeight } = this.#view.scrollDOM;
    return top >= scrollTop && bottom + 2 * height <= scrollTop + clientHeight;
  }

  async #switchTo(id: number): Promise<StateEffect<unknown>[]> {
    const kept = this.#kept.get(id);
    const state = kept?.state ?? (id === 0 ? EditorState.create() : this.#create(await this.#host.text(id)));
    this.#kept.delete(id);
    if (this.#shown !== 0)
      this.#kept.set(this.#shown, { state: this.#view.state, scroll: this.#view.scrollSnapshot() });
    for (const old of [...this.#kept.keys()].slice(0, -maxKeptDocuments)) this.#kept.delete(old);

    this.#shown = id;
    this.#parent.hidden = id === 0;
    this.#view.setState(state);
    if (id !== 0) this.#greyLines(id).catch(reportError);
    return kept ? [kept.scroll] : [];
  }

  async #greyLines(id: number): Promise<void> {
    const lines = await this.#host.codeLines(id);
    if (id === this.#shown) this.#view.dispatch({ effects: setCodeLines.of(lines) });
  }

  #create({ name, text }: SourceText): EditorState {
    return EditorState.create({
      doc: text,
      extensions: [
        EditorState.readOnly.of(true),
        EditorView.contentAttributes.of({ 'aria-label': `Source of ${name}` }),
        keymap.of([...standardKeymap, ...searchKeymap.filter(({ key }) => key !== 'Mod-g')]),
        search({ top: true, scrollToMatch: (range) => EditorView.scrollIntoView(range, { yMargin: 80 }) }),
        drawSelection(),
        highlightActiveLine(),
        highlightSpecialChars(),
        languageOf(name),
        this.#gutter(),
        drawMarks,
      ],
    });
  }

  #gutter(): Extension {
    const send = (name: string, block: BlockInfo) => {
      this.#host.send({ name, line: this.#view.state.doc.lineAt(block.from).number });
      return true;
    };
    return lineNumbers({
      domEventHandlers: {
        click: (_, block, event) => send((event as MouseEvent).altKey ? 'run-to' : 'toggle-breakpoint', block),
        contextmenu: (_, block) => send('edit-breakpoint', block),
      },
    });
  }
}
