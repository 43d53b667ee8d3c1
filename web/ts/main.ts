// The standalone page: it joins the Go controller in the Worker to the document and the editor.
import { bindPanel } from '../../view/panel/panel';
import { startCore } from '../../wasm_exec/ts/browser';
import { describeError } from '../../wasm_exec/ts/protocol';
import '../css/page.css';
import { bindAppearance } from './appearance';
import { element } from './dom';
import { Editor } from './editor';
import { type NamedFile, named } from './folders';
import { bindFiles, bindInput } from './input';
import { Palette } from './palette';
import type { Command, Shortcut, Update } from './protocol';
import { announce, paint } from './screen';
import { bindShortcuts } from './shortcuts';
import { onSavedElsewhere, swap } from './storage';

const core = startCore();
const started = core.call('web.start', location.href);
let shortcuts: Shortcut[] = [];

async function call<Result>(method: string, params: unknown): Promise<Result> {
  await started;
  return core.call(method, params);
}

function tell(method: string, params: unknown): Promise<unknown> {
  return call(method, params).catch((error) => announce(describeError(error)));
}

function send(command: Command): void {
  const chosen = command.name === 'open' && !document.activeElement?.closest('[role=tree], [role=tablist]');
  void tell('web.do', command).then(() => chosen && editor.focus());
}

const share = ({ name, file }: NamedFile) => ({ name, bytes: core.share(file) });

const editor = new Editor(element('#editor'), {
  send,
  async text(id) {
    const { name, url } = await call<{ name: string; url: string }>('web.source', id);
    const text = await (await fetch(url)).text();
    URL.revokeObjectURL(url);
    return { name, text };
  },
  codeLines: async (id) => (await call<number[] | null>('web.codeLines', id)) ?? [],
  hover: (line, column) => call('web.hover', { line, column }),
});
const palette = new Palette(send);
const panel = bindPanel(document.body, {
  send: (action) => tell('web.act', action),
  chooseDebugFile: (module, file) => tell('web.debugFile', { module, file: share(named(file)) }),
});

const local: Record<string, () => void> = {
  'find-file': () => palette.open(''),
  'find-function': () => palette.open('@'),
  'find-line': () => palette.open(':'),
  find: () => editor.find(),
  keys: () => element<HTMLDialogElement>('#keys').showModal(),
  console: () => tell('web.do', { name: 'tool', text: 'console' }).then(() => element('#prompt').focus()),
  evaluate: () => send({ name: 'evaluate', text: editor.cursor.text }),
};

function run(name: string): void {
  (local[name] ?? (() => send({ name, line: editor.cursor.line })))();
}

core.on('web.swap', swap);
core.on('web.show', (update: Update) => {
  shortcuts = update.shortcuts ?? shortcuts;
  paint(update);
  // The gutter's right-click opens a form in the list of breakpoints, which may be folded.
  if (update.sections?.breakpoints?.includes('data-autofocus')) element<HTMLDetailsElement>('#breakpoints').open = true;
  if (update.sections) panel.show(update.sections);
  if (update.marks) editor.show(update.marks);
  if (update.regions?.matches) palette.refresh();
});
core.onCrash(({ reason }) => announce(`wasmscope's core has stopped: ${reason}. Reload the page to go on.`));
started.catch((error) => announce(`${describeError(error)}. The page must come from a web server, not from a file.`));

bindAppearance();
onSavedElsewhere(() => send({ name: 'sync' }));
bindInput(send);
bindFiles((files) => tell('web.drop', files.map(share)));
bindShortcuts(() => shortcuts, run);
element('.search').onclick = () => run('find-file');
element('#show-keys').onclick = () => run('keys');
