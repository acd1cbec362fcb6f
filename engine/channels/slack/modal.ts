import type * as types from '@slack/web-api';
import type { OpenRequest } from '../../api/run.ts';
import { taskOffer, type Entered } from '../../present/offer.ts';
import { requestText } from '../../present/request-text.ts';
import { enteredValue } from '../../values/entered-value.ts';
import { problemInWords } from '../../values/form-problems.ts';
import { emptyValue, shapeOf, type FormProblem } from '../../values/form-schema.ts';
import { isList, isObject, nestedIn, type Json, type JsonSchema } from '../../values/json.ts';
import { pickControl, typedControl, type InputState } from './controls.ts';
import { formOf, type Field, type Form } from './form.ts';
import { referenceText, type Reference } from './reference.ts';
import { plain, shortened } from './text.ts';

/** By block, and then by element. */
export type ViewValues = Readonly<Record<string, Readonly<Record<string, InputState>> | undefined>>;

/** What Slack shows under each input, by its block's id. */
export type Errors = Readonly<Record<string, string>>;

/** A list begins with this many rows, and gains as many at a time. A modal with more is named as in `form4`. */
const rowStep = 2;

function rowsFor(value: Json): number {
  let rows = rowStep;
  for (const part of nestedIn(value))
    if (isList(part) && part.some(isObject)) rows = Math.max(rows, part.length);
  return rows;
}

/** The modal for a question's form, or for somebody's own words. It is made afresh for whichever worker reads it. */
export class Modal {
  readonly #request: OpenRequest;
  readonly #reference: Reference;
  readonly #rows: number;
  readonly #schema: JsonSchema | undefined;
  readonly #form: Form | undefined;
  readonly #pick: Field | undefined;
  readonly #words: Field | undefined;
  readonly #fields: readonly Field[];
  readonly #initial: ReadonlyMap<Field, Json>;

  /** The form begins with `earlier`, and with rows for all of it. */
  constructor(request: OpenRequest, reference: Reference, earlier?: Json) {
    const offer = taskOffer(request);
    const isForm = reference.what.startsWith('form');
    this.#request = request;
    this.#rows = Number(reference.what.replace('form', '')) || rowsFor(earlier ?? null);
    this.#reference = isForm ? { ...reference, what: `form${this.#rows}` } : reference;
    if (isForm) this.#schema = offer.kind === 'reply' ? offer.form : offer.schema;
    this.#form = this.#schema === undefined ? undefined : formOf(this.#schema, this.#rows);
    if (!this.#form) {
      const control = typedControl((text) => enteredValue(text, 'string'), true);
      this.#words = { ...control, id: 'words', label: 'Your answer', isRequired: true };
    } else if (offer.kind === 'reply' && offer.formAddsToPick) {
      const control = pickControl(offer.picks.map(({ id, label }) => ({ value: id, label })));
      this.#pick = { ...control, id: 'pick', label: 'Option', isRequired: true };
    }
    this.#fields = [this.#pick ?? [], this.#words ?? [], this.#form?.fields ?? []].flat();
    this.#initial = new Map(this.#form?.valuesIn(earlier));
  }

  view(): types.ModalView {
    const inputs = this.#fields.map((field): types.InputBlock => ({
      type: 'input',
      block_id: field.id,
      label: plain(field.label, 2_000),
      ...(field.hint && { hint: plain(field.hint, 2_000) }),
      optional: !field.isRequired,
      element: {
        ...field.element,
        ...(this.#initial.has(field) && field.initial(this.#initial.get(field)!)),
        action_id: 'value',
      },
    }));
    return {
      type: 'modal',
      title: plain('Your answer', 24),
      submit: plain('Send', 24),
      private_metadata: referenceText(this.#reference),
      blocks: [
        { type: 'section', text: plain(requestText(this.#request).title, 3_000) },
        ...inputs,
        ...this.#moreRows(),
      ],
    };
  }

  /** What was entered, unless an input has a problem. `check` holds the form's value to its schema. */
  async read(
    values: ViewValues,
    check: (data: Json) => Promise<readonly FormProblem[]>,
  ): Promise<{ entered: Entered } | { errors: Errors }> {
    const entered = new Map<Field, Json>();
    const problems = new Map<Field, string>();
    for (const field of this.#fields) {
      const entry = field.read(values[field.id]?.value ?? {});
      if (entry?.problem !== undefined) problems.set(field, entry.problem);
      else if (entry) entered.set(field, entry.value);
    }
    const schema = this.#schema;
    let data = this.#form?.valueFrom(entered);
    // Pressing Send on an empty form says that the list is empty. Beside a pick it says nothing.
    if (data === undefined && schema !== undefined && !this.#pick)
      data = emptyValue(schema, shapeOf(schema, schema));
    for (const problem of data === undefined ? [] : await check(data)) {
      const { field, isExact } = this.#form!.fieldAt(problem.path, entered);
      if (!problems.has(field))
        problems.set(field, isExact ? problem.text : problemInWords(schema!, problem));
    }
    if (problems.size > 0)
      return {
        errors: Object.fromEntries([...problems].map(([field, text]) => [field.id, shortened(text, 500)])),
      };
    const textOf = (field: Field | undefined): string | undefined =>
      field && (entered.get(field) as string | undefined);
    return { entered: { pick: textOf(this.#pick), words: textOf(this.#words), data } };
  }

  /** Under the first input, so that the modal stays open with all that was typed. */
  errorOnTop(text: string): Errors {
    return { [this.#fields[0]!.id]: shortened(text, 500) };
  }

  /** No button, unless the larger form keeps every input of this one. */
  #moreRows(): types.ActionsBlock[] {
    if (this.#schema === undefined) return [];
    const rows = this.#rows + rowStep;
    const larger = new Set(formOf(this.#schema, rows).fields.map(({ id }) => id));
    const { fields } = this.#form!;
    if (larger.size === fields.length || !fields.every(({ id }) => larger.has(id))) return [];
    const value = referenceText({ ...this.#reference, what: `form${rows}` });
    return [
      {
        type: 'actions',
        elements: [{ type: 'button', action_id: 'rows', text: plain('Add rows', 75), value }],
      },
    ];
  }
}
