import { isList } from '../../../values/json.ts';
import { button, h } from './dom.ts';
import { focusIn, group, isPlainEnter, type Caption, type Field } from './fields.ts';

/** For each list's element, the way to give it so many rows. */
export const rowAdders = new WeakMap<Element, (count: number) => void>();

/** Rows that are left empty are no part of the list. */
export function listField(caption: Caption, newItem: () => Field, most: number): Field {
  const items = new Set<Field>();
  let filled: readonly Field[] = [];
  const rows = h('ol', 'rows');
  const addRow = (): Field => {
    const item = newItem();
    const remove = (): void => {
      items.delete(item);
      row.remove();
      add.hidden = false;
      add.focus();
      rows.dispatchEvent(new Event('input', { bubbles: true }));
    };
    const row = h('li', {}, item.element, button('Remove', remove, 'quiet'));
    items.add(item);
    rows.append(row);
    add.hidden = items.size >= most;
    return item;
  };
  const growTo = (count: number): void => {
    while (items.size < count) addRow();
  };
  const add = button('Add another', () => focusIn(addRow().element), 'quiet add');
  addRow();
  rowAdders.set(rows, growTo);
  // Whoever presses Enter in a list has not finished it, so it leads to the next field or a new row.
  rows.addEventListener('keydown', (event) => {
    if (!isPlainEnter(event) || event.defaultPrevented) return;
    event.preventDefault();
    const fields = [...rows.querySelectorAll<HTMLElement>('.field:not(:has(.field))')];
    const next = fields[fields.findIndex((field) => field.contains(event.target as Node)) + 1];
    if (next) focusIn(next);
    else if (!add.hidden && [...items].at(-1)!.read() !== undefined) add.click();
  });
  return {
    element: group(caption, rows, add),
    read(problems) {
      const entries = [...items].flatMap((item) => {
        const value = item.read(problems);
        return value === undefined ? [] : [{ item, value }];
      });
      filled = entries.map(({ item }) => item);
      return entries.length > 0 ? entries.map(({ value }) => value) : undefined;
    },
    write(values) {
      if (!isList(values)) return;
      growTo(values.length);
      [...items].slice(0, values.length).forEach((item, index) => item.write(values[index]!));
    },
    partAt: (index) => filled[Number(index)],
  };
}
