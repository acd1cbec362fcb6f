import type { EarlierReply } from '../../../present/earlier-reply.ts';
import { isList, isObject, type Json } from '../../../values/json.ts';
import { controlsIn, type AnswerForm } from './fields.ts';
import { rowAdders } from './list-field.ts';

const isTicked = ({ type }: HTMLInputElement): boolean => type === 'radio' || type === 'checkbox';

/** What stands in a form's controls, valid or not, and how many rows each of its lists has. */
export function draftOf(form: Element): Json {
  return {
    rows: [...form.querySelectorAll('.rows')].map((list) => list.children.length),
    values: controlsIn(form).map((control) => (isTicked(control) ? control.checked : control.value)),
  };
}

/** Puts a draft into a fresh form for the same request. It moves no focus, and fires `change` but no `input`. */
export function restoreDraft(form: Element, draft: Json): void {
  if (!isObject(draft) || !isList(draft.rows) || !isList(draft.values)) return;
  // The collection is live, so it takes in the lists that an added row brings.
  const lists = form.getElementsByClassName('rows');
  draft.rows.forEach((count, index) => lists[index] && rowAdders.get(lists[index])?.(Number(count)));
  const { values } = draft;
  const controls = controlsIn(form);
  if (controls.length !== values.length) return;
  controls.forEach((control, index) => {
    const value = values[index];
    if (value === (isTicked(control) ? control.checked : control.value)) return;
    if (typeof value === 'boolean') control.checked = value;
    else if (typeof value === 'string') control.value = value;
    control.dispatchEvent(new Event('change', { bubbles: true }));
  });
}

/** Starts a follow-up from the earlier reply, unless something has been entered or restored by the time it comes. */
export function resumeFollowUp(
  element: Element,
  form: AnswerForm,
  earlier: Promise<EarlierReply | undefined>,
): void {
  const isEmpty = (): boolean =>
    controlsIn(element).every((each) => (isTicked(each) ? !each.checked : each.value === ''));
  // Without it the follow-up can still be answered, and the page says when the server is gone.
  earlier.then((reply) => reply && isEmpty() && form.resume?.(reply)).catch(() => {});
}
