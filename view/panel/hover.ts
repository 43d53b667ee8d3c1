// Hovering a member lights its bytes, and hovering bytes lights their member.

/** The bits that an element shows, from its `data-bits="START END SPACE"`. */
interface Bits {
  element: HTMLElement;
  start: number;
  end: number;
  space: string;
}

function bitsOf(element: HTMLElement): Bits {
  const [start, end, space = ''] = (element.dataset.bits ?? '').split(' ');
  return { element, start: Number(start), end: Number(end), space };
}

const isInMap = ({ element }: Bits) => element.closest('.ws-map, .ws-dump') !== null;
const contains = (outer: Bits, inner: Bits) => outer.start <= inner.start && inner.end <= outer.end;

/** Returns the bytes within a member, or the smallest members around some bytes. */
function linkedTo(root: HTMLElement, source: Bits): Bits[] {
  const others = [...root.querySelectorAll<HTMLElement>('[data-bits]')]
    .map(bitsOf)
    .filter((other) => other.space === source.space && isInMap(other) !== isInMap(source));
  if (!isInMap(source)) return others.filter((other) => contains(source, other));
  const members = others.filter((other) => other.start < source.end && source.start < other.end);
  return members.filter((member) => !members.some((inner) => contains(member, inner) && !contains(inner, member)));
}

/** Marks linked elements with the class `ws-linked` while the pointer or the focus is on their partner. */
export function linkBitsOnHover(root: HTMLElement): void {
  function light(target: EventTarget | null): void {
    for (const element of root.querySelectorAll('.ws-linked')) element.classList.remove('ws-linked');
    const source = target instanceof Element ? target.closest<HTMLElement>('[data-bits]') : null;
    for (const { element } of source ? linkedTo(root, bitsOf(source)) : []) element.classList.add('ws-linked');
  }
  root.addEventListener('pointerover', (event) => light(event.target));
  root.addEventListener('focusin', (event) => light(event.target));
  root.addEventListener('pointerleave', () => light(null));
}
