// The keyboard in trees, lists and inline editors, as WAI-ARIA describes it.

/** What a key does: send the action that element names in attribute, or nothing more. */
export interface KeyAction {
  element: Element;
  attribute?: string;
}

const rowSelector = '[role="treeitem"], [role="option"]';

/** The keys that stand for a row's buttons, and the attributes that may name their actions. */
const shortcuts: Record<string, string[]> = {
  Enter: ['data-edit', 'data-action'],
  ' ': ['data-action'],
  F2: ['data-edit'],
  Delete: ['data-remove'],
  Backspace: ['data-remove'],
  r: ['data-raw'],
  m: ['data-memory'],
  d: ['data-details'],
  w: ['data-watchpoint'],
};

/** Moves the focus if the key asks for that. Returns undefined for a key that is not the panel's. */
export function actionForKey(event: KeyboardEvent): KeyAction | undefined {
  const element = event.target;
  if (!(element instanceof HTMLElement) || !element.closest('[data-section]')) return undefined;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return undefined;
  if (event.key === 'Escape' && element.closest('[data-cancel]')) return { element, attribute: 'data-cancel' };
  if (!element.matches(rowSelector)) return undefined;
  const attribute = shortcuts[event.key]?.find((name) => element.hasAttribute(name));
  return attribute ? { element, attribute } : navigate(element, event.key);
}

function navigate(element: HTMLElement, key: string): KeyAction | undefined {
  const rows = [
    ...(element.closest('[role="tree"], [role="listbox"]')?.querySelectorAll<HTMLElement>(rowSelector) ?? []),
  ];
  const index = rows.indexOf(element);
  const toggle = { element, attribute: 'data-toggle' };
  const moveTo = (row: HTMLElement | undefined): KeyAction => {
    row?.focus();
    return row ? { element: row, attribute: 'data-focus' } : { element };
  };

  switch (key) {
    case 'ArrowDown':
      return moveTo(rows[index + 1]);
    case 'ArrowUp':
      return moveTo(rows[index - 1]);
    case 'Home':
      return moveTo(rows[0]);
    case 'End':
      return moveTo(rows.at(-1));
    case 'ArrowRight':
      if (element.ariaExpanded === 'false') return toggle;
      return moveTo(element.ariaExpanded ? rows[index + 1] : undefined);
    case 'ArrowLeft':
      if (element.ariaExpanded === 'true') return toggle;
      return moveTo(rows.slice(0, index).findLast((row) => Number(row.ariaLevel) < Number(element.ariaLevel)));
    default:
      return undefined;
  }
}
