// The options page. Each list is a text field with one entry to a line, saved as it is typed.
import { describeError } from '../../wasm_exec/ts/protocol';
import { element } from './dom';
import { loadSettings, type Settings, saveSettings, settingsVersion } from './settings';

const saveDelayMs = 400;

const form = element<HTMLFormElement>('settings');
const pathMaps = element<HTMLTextAreaElement>('path-maps');
const debugLocations = element<HTMLTextAreaElement>('debug-locations');
const skip = element<HTMLTextAreaElement>('skip');
const summaries = element<HTMLTextAreaElement>('summaries');
const skipLibraries = element<HTMLInputElement>('skip-libraries');
const status = element('status');

/** File managers copy a path with quotes around it. */
const clean = (text: string) => text.trim().replace(/^"(.*)"$/, '$1');
const linesOf = (field: HTMLTextAreaElement) => field.value.split('\n').filter((line) => line.trim());
const isPlace = (text: string) => /^(\/|[a-z]:[\\/]|(https?|file):\/\/)/i.test(text);

function parsePathMap(line: string) {
  const split = line.indexOf('=');
  return { from: clean(line.slice(0, split)), to: split < 0 ? '' : clean(line.slice(split + 1)) };
}

/** Shows the first line of a field that fails its test, and returns whether all pass. */
function check(field: HTMLTextAreaElement, valid: (line: string) => boolean, advice: string): boolean {
  const bad = linesOf(field).find((line) => !valid(line));
  field.ariaInvalid = String(bad !== undefined);
  element(`${field.id}-error`).textContent = bad === undefined ? '' : `“${bad.trim()}”: ${advice}`;
  return bad === undefined;
}

async function save(): Promise<string> {
  const place = 'an absolute path or an http, https or file URL';
  const settings = await loadSettings();
  const mapsValid = check(pathMaps, (line) => isPlace(parsePathMap(line).to), `write FROM=TO, where TO is ${place}.`);
  const placesValid = check(debugLocations, (line) => isPlace(clean(line)), `give ${place}.`);
  const summariesValid = check(summaries, (line) => /^\s*[^={\s][^={]*=.*\S/.test(line), 'write TYPE=TEXT.');
  if (summariesValid) settings.summaries = linesOf(summaries);
  if (mapsValid) settings.pathMaps = linesOf(pathMaps).map(parsePathMap);
  if (placesValid) settings.debugLocations = linesOf(debugLocations).map(clean);
  await saveSettings({ ...settings, skip: linesOf(skip).map(clean), skipLibraries: skipLibraries.checked });
  return mapsValid && placesValid && summariesValid ? 'Saved' : 'The marked field is not saved';
}

function show(settings: Settings): void {
  const editable = settings.version <= settingsVersion;
  element<HTMLFieldSetElement>('fields').disabled = !editable;
  element('newer').hidden = editable;
  if (!editable) return;
  pathMaps.value = settings.pathMaps.map(({ from, to }) => `${from}=${to}`).join('\n');
  debugLocations.value = settings.debugLocations.join('\n');
  skip.value = settings.skip.join('\n');
  summaries.value = settings.summaries.join('\n');
  skipLibraries.checked = settings.skipLibraries;
}

let timer: ReturnType<typeof setTimeout> | undefined;
async function saveNow(): Promise<void> {
  clearTimeout(timer);
  status.textContent = await save().catch((error) => `Not saved: ${describeError(error)}`);
}

form.addEventListener('change', saveNow);
form.addEventListener('input', () => {
  status.textContent = '';
  clearTimeout(timer);
  timer = setTimeout(saveNow, saveDelayMs);
});
element('version').textContent = WASMSCOPE_VERSION;
element('details').addEventListener('click', () =>
  chrome.tabs.create({ url: `chrome://extensions/?id=${chrome.runtime.id}` }),
);
element('no-files').hidden = await chrome.extension.isAllowedFileSchemeAccess();
show(await loadSettings());
