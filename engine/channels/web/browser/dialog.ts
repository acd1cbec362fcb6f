import { button, h, newId, onSubmit, type Child } from './dom.ts';

/** A form with a title, the button `confirm` and one that backs out. Submitting it does not close it. */
export function formDialog(
  title: string,
  content: Child,
  confirm: HTMLButtonElement,
  submit: () => void,
): HTMLDialogElement {
  const heading = h('h2', { id: newId() }, title);
  const keep = button('Keep it', () => dialog.close());
  const form = h('form', 'stack', heading, content, h('div', 'actions', confirm, keep));
  const dialog = h('dialog', { 'aria-labelledby': heading.id }, form);
  onSubmit(form, submit);
  return dialog;
}
