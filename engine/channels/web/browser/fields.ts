import type { EarlierReply } from '../../../present/earlier-reply.ts';
import type { Entered } from '../../../present/offer.ts';
import { enteredJson, enteredValue, type Entry } from '../../../values/entered-value.ts';
import type { Json } from '../../../values/json.ts';
import { button, h, newId, type Child } from './dom.ts';

/** A part of a form. Nothing is filled in beforehand: an untouched field says nothing, and reads as `undefined`. */
export interface Field {
  readonly element: HTMLElement;
  /** What cannot be sent is added to `problems`, and reads as its text. */
  read(problems?: FieldProblem[]): Json | undefined;
  write(value: Json): void;
  /** The field of a member, or of an item of the list that was last read. */
  partAt?(key: string): Field | undefined;
}

export interface AnswerForm {
  readonly fields: Child;
  readonly verb: string;
  /** Throws a `FieldProblem` unless the entries come to an answer. */
  read(): Entered | Promise<Entered>;
  /** Starts a follow-up from what the same person replied before. */
  resume?(earlier: EarlierReply): void;
}

export interface Caption {
  readonly label: string;
  readonly hint?: string;
  /** Left out where nothing is required, and calling everything optional would mislead. */
  readonly need?: 'required' | 'optional';
}

export class FieldProblem extends Error {
  /** The element of the field that needs attention. */
  readonly place: HTMLElement;

  constructor(message: string, place: HTMLElement) {
    super(message);
    this.place = place;
  }
}

function titleOf({ label, need }: Caption): Child {
  return [label, need === 'optional' && h('span', 'optional', ' optional')];
}

export function withHint(caption: Caption, more: string): Caption {
  const sentence = caption.hint?.replace(/[\p{L}\p{N})]$/u, '$&.');
  return { ...caption, hint: [sentence, more].filter(Boolean).join(' ') };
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
  parse: (text: string) => Entry<Json | undefined> = (text) => ({ value: text.trim() ? text : undefined }),
  print: (value: Json) => string = (value) => (typeof value === 'string' ? value : JSON.stringify(value)),
): Field {
  const hint = caption.hint && h('p', { class: 'hint', id: newId() }, caption.hint);
  control.id = newId();
  if (hint) control.setAttribute('aria-describedby', hint.id);
  const element = h('div', 'field', h('label', { for: control.id }, titleOf(caption)), hint, control);
  return {
    element,
    read(problems) {
      // A date that is half typed, or that does not exist, has no text.
      const { badInput } = control.validity;
      if (control.value === '' && !badInput) return undefined;
      const { value, problem } = badInput ? { problem: incomplete } : parse(control.value);
      if (problem === undefined) return value;
      problems?.push(new FieldProblem(problem, element));
      return control.value;
    },
    write(value) {
      control.value = print(value);
    },
  };
}

const incomplete = 'This is incomplete, or there is no such day.';

/** It looks and acts like an `input`, which would join the lines of a paste. Shift+Enter begins a new line. */
export function lineBox(inputmode?: string): HTMLTextAreaElement {
  return h('textarea', { rows: 1, class: 'line', inputmode, autocapitalize: 'off' });
}

export function isPlainEnter(event: KeyboardEvent): boolean {
  const { key, ctrlKey, metaKey, shiftKey, isComposing, target } = event;
  if (key !== 'Enter' || ctrlKey || metaKey || isComposing || !(target instanceof Element)) return false;
  return target.matches(shiftKey ? 'input, select' : 'input, select, .line');
}

/** Enter sends from a box of one line, as it does from an `input`, unless a list has taken the key. */
export function sendingOnEnter(field: Field): Field {
  field.element.addEventListener('keydown', (event) => {
    if (!isPlainEnter(event) || event.defaultPrevented || !(event.target instanceof HTMLTextAreaElement))
      return;
    event.preventDefault();
    event.target.form?.requestSubmit();
  });
  return field;
}

export function jsonField(caption: Caption): Field {
  const control = h('textarea', { rows: 3, class: 'code', spellcheck: 'false', autocapitalize: 'off' });
  const parse = (text: string): Entry => (text.trim() === '' ? enteredValue(text) : enteredJson(text));
  return typedField(withHint(caption, 'As JSON.'), control, parse, (value) => JSON.stringify(value));
}

export interface Pick {
  readonly value: Json;
  readonly label: Child;
}

export const isSame = (one: Json, other: Json): boolean => JSON.stringify(one) === JSON.stringify(other);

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
    inputs[0]?.dispatchEvent(new Event('input', { bubbles: true }));
  };
  const canClear = look === 'chips' && caption.need !== 'required' && !multiple;
  return {
    element: group(caption, h('div', look, labels, canClear && button('Clear', clear, 'quiet clear'))),
    read() {
      const values = picks.filter((_, index) => inputs[index]!.checked).map(({ value }) => value);
      return multiple && values.length > 0 ? values : values[0];
    },
    write(given) {
      const values: readonly Json[] = multiple && Array.isArray(given) ? given : [given];
      picks.forEach(({ value }, at) => (inputs[at]!.checked = values.some((each) => isSame(each, value))));
    },
  };
}

/** Adds a box that gives `none` in place of what the field holds, since leaving a field empty says nothing. */
export function orNone(field: Field, label: string, none: Json): Field {
  const box = h('input', { type: 'checkbox' });
  field.element.append(h('div', 'chips none', h('label', {}, box, h('span', {}, label))));
  return {
    ...field,
    read(problems) {
      if (!box.checked) return field.read(problems);
      if (field.read() !== undefined)
        problems?.push(new FieldProblem(`Fill this in or tick “${label}”, but not both.`, field.element));
      return none;
    },
    write(value) {
      box.checked = isSame(value, none);
      if (!box.checked) field.write(value);
    },
  };
}

export function controlsIn(place: Element): HTMLInputElement[] {
  return [...place.querySelectorAll<HTMLInputElement>('input, textarea, select')];
}

export function focusIn(place: HTMLElement): void {
  (controlsIn(place)[0] ?? place).focus();
}
