// Applies the controller's updates to the page.
import { Idiomorph } from 'idiomorph';
import { element } from './dom';
import type { Update } from './protocol';

function morph(name: string, html: string): void {
  const region = element(`[data-region=${name}]`);
  const followed = () => region.querySelector<HTMLElement>('[data-follow]');
  const before = followed()?.dataset.follow;
  Idiomorph.morph(region, html, {
    morphStyle: 'innerHTML',
    // What the user has typed stays.
    callbacks: { beforeAttributeUpdated: (name) => name !== 'value' || !region.querySelector('form') },
  });
  if (followed()?.dataset.follow !== before) followed()?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

export function paint({ mode, title, address, tool, regions = {} }: Update): void {
  if (mode) document.body.dataset.mode = mode;
  if (title) document.title = title;
  if (address) history.replaceState(null, '', address);
  if (tool) {
    for (const panel of document.querySelectorAll<HTMLElement>('.drawer > [role=tabpanel]')) {
      panel.hidden = panel.id !== `tool-${tool}`;
    }
  }
  for (const [name, html] of Object.entries(regions)) morph(name, html);
}

/** Says what Go cannot, because it has stopped. */
export function announce(message: string): void {
  const banner = Object.assign(document.createElement('p'), { className: 'banner', textContent: message });
  element('[data-region=banner]').replaceChildren(banner);
}
