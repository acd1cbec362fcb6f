import type { Json } from '../../../values/json.ts';
import { button, h, newId, type Child } from './dom.ts';

/** A part of a form. Nothing is filled in beforehand: an untouched field says nothing, and reads as `undefined`. */
export interface Field {
  readonly element: HTMLElement;
  /** Throws a `FieldProblem` for what cannot be sent. */
  read(): Json | undefined;
}

export interface Caption {
  readonly label: string;
  readonly hint?: string;
  /** Left out where nothing is required, and calling everything optional would mislead. */
  readonly need?: 'required' | 'optional';
}

export class FieldProblem extends Error {
  /** The field, or the control in it, that needs attention. */
  readonly place: HTMLElement;

  constructor(message: string, place: HTMLElement) {
    super(message);
    this.place = place;
  }
}

function titleOf({ label, need }: Caption): Child {
  return [label, need === 'optional' && h('span', 'optional', ' optional')];
}

export function group(caption: Caption, ...children: readonly Child[]): HTMLElement {
  const { label, hint } = caption;
  return h(
    'fieldset',
    'field',
    label && h('legend', {}, titleOf(caption)),
    hint && h('p', 'hint', hint),
    children,
  );
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function typedField(
  caption: Caption,
  control: Control,
  parse: (text: string) => Json = (text) => text,
): Field {
  const hint = caption.hint && h('p', { class: 'hint', id: newId() }, caption.hint);
  control.id = newId();
  if (hint) control.setAttribute('aria-describedby', hint.id);
  return {
    element: h('div', 'field', h('label', { for: control.id }, titleOf(caption)), hint, control),
    read() {
      if (!control.validity.valid)
        throw new FieldProblem(`${caption.label}: ${control.validationMessage}`, control);
      return control.value.trim() === '' ? undefined : parse(control.value);
    },
  };
}

export function jsonField(caption: Caption): Field {
  const control = h('textarea', { rows: 3, class: 'code', spellcheck: 'false', autocapitalize: 'off' });
  const sentence = caption.hint?.replace(/[\p{L}\p{N})]$/u, '$&.');
  return typedField(
    { ...caption, hint: [sentence, 'As JSON.'].filter(Boolean).join(' ') },
    control,
    (text) => {
      try {
        return JSON.parse(text) as Json;
      } catch (thrown) {
        throw new FieldProblem(`${caption.label}: expected JSON. ${(thrown as Error).message}.`, control);
      }
    },
  );
}

export interface Pick {
  readonly value: Json;
  readonly label: Child;
}

/** Radio buttons, or with `multiple` check boxes. */
export function pickField(
  caption: Caption,
  picks: readonly Pick[],
  look: 'cards' | 'chips',
  multiple = false,
): Field {
  const name = newId();
  const inputs = picks.map(() => h('input', { type: multiple ? 'checkbox' : 'radio', name }));
  const labels = picks.map(({ label }, index) => h('label', {}, inputs[index], h('span', {}, label)));
  const clear = (): void => {
    for (const input of inputs) input.checked = false;
    inputs[0]?.focus();
  };
  const canClear = look === 'chips' && caption.need !== 'required' && !multiple;
  return {
    element: group(caption, h('div', look, labels, canClear && button('Clear', clear, 'quiet clear'))),
    read() {
      const values = picks.filter((_, index) => inputs[index]!.checked).map(({ value }) => value);
      return multiple && values.length > 0 ? values : values[0];
    },
  };
}

/** For each list's element, the way to give it so many rows. */
export const rowAdders = new WeakMap<Element, (count: number) => void>();

export function listField(caption: Caption, newItem: () => Field, most: number): Field {
  const items = new Set<Field>();
  const rows = h('ol', 'rows');
  const addRow = (): Field => {
    const item = newItem();
    const remove = (): void => {
      items.delete(item);
      row.remove();
      add.hidden = false;
      add.focus();
    };
    const row = h('li', {}, item.element, button('Remove', remove, 'quiet'));
    items.add(item);
    rows.append(row);
    add.hidden = items.size >= most;
    return item;
  };
  const add = button('Add another', () => focusIn(addRow().element), 'quiet add');
  addRow();
  rowAdders.set(rows, (count) => {
    while (items.size < count) addRow();
  });
  return {
    element: group(caption, rows, add),
    read() {
      const values = [...items].map((item) => item.read()).filter((value) => value !== undefined);
      return values.length > 0 ? values : undefined;
    },
  };
}

export function focusIn(place: HTMLElement): HTMLElement {
  const control = place.querySelector<HTMLElement>('input, textarea, select') ?? place;
  control.focus();
  return control;
}
