// The sizes of the panes and the choice of light or dark, which the browser remembers.
import { element } from './dom';

const storageKey = 'wasmscope.appearance.1';
const minPanePixels = 80;
const keyStepPixels = 24;
const root = document.documentElement;

function remember(property: string, value: string): void {
  root.style.setProperty(property, value);
  localStorage.setItem(storageKey, root.style.cssText);
}

function bindSplitter(splitter: HTMLElement): void {
  const after = splitter.dataset.pane === 'next';
  const pane = (after ? splitter.nextElementSibling : splitter.previousElementSibling) as HTMLElement;
  const upright = splitter.ariaOrientation === 'vertical';
  const extent = (of: HTMLElement) => (upright ? of.offsetWidth : of.offsetHeight);
  const room = () => extent(splitter.parentElement as HTMLElement);
  const position = (event: PointerEvent) => (upright ? event.clientX : event.clientY);

  function move(from: number, by: number): void {
    const size = Math.min(Math.max(from + (after ? -by : by), minPanePixels), room() - 2 * minPanePixels);
    remember(`--${splitter.dataset.size}`, `${size}px`);
  }

  splitter.onpointerdown = (down) => {
    const from = extent(pane);
    down.preventDefault();
    splitter.setPointerCapture(down.pointerId);
    splitter.onpointermove = (event) => move(from, position(event) - position(down));
  };
  splitter.onlostpointercapture = () => {
    splitter.onpointermove = null;
  };
  splitter.ondblclick = () => remember(`--${splitter.dataset.size}`, '');
  splitter.onkeydown = (event) => {
    const direction = (upright ? ['ArrowLeft', 'ArrowRight'] : ['ArrowUp', 'ArrowDown']).indexOf(event.key);
    if (direction >= 0) move(extent(pane), direction === 0 ? -keyStepPixels : keyStepPixels);
  };
  new ResizeObserver(() => {
    splitter.ariaValueNow = String(Math.round((100 * extent(pane)) / (room() || 1)));
  }).observe(pane);
}

function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.style.colorScheme || system) === 'dark' ? 'light' : 'dark';
  remember('color-scheme', next === system ? '' : next);
}

export function bindAppearance(): void {
  root.style.cssText = localStorage.getItem(storageKey) ?? '';
  for (const splitter of document.querySelectorAll<HTMLElement>('.splitter')) bindSplitter(splitter);
  element('#theme').onclick = switchTheme;
}
