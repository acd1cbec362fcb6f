import type * as types from '@slack/web-api';
import type { OpenRequest } from '../../api/run.ts';
import { taskOffer, type Entered } from '../../present/offer.ts';
import { requestText } from '../../present/request-text.ts';
import { enteredValue } from '../../values/entered-value.ts';
import { problemInWords } from '../../values/form-problems.ts';
import { emptyValue, shapeOf, type FormProblem } from '../../values/form-schema.ts';
import type { Json, JsonSchema } from '../../values/json.ts';
import { formOf, pickControl, typedControl, type Field, type Form, type InputState } from './fields.ts';
import { referenceText, type Reference } from './reference.ts';
import { plain, shortened } from './text.ts';

/** By block, and then by element. */
export type ViewValues = Readonly<Record<string, Readonly<Record<string, InputState>> | undefined>>;

/** What Slack shows under each input, by its block's id. */
export type Errors = Readonly<Record<string, string>>;

/** The modal for a question's form, or for somebody's own words. It is made afresh for whichever worker reads it. */
export class Modal {
  readonly #request: OpenRequest;
  readonly #reference: Reference;
  readonly #schema: JsonSchema | undefined;
  readonly #form: Form | undefined;
  readonly #pick: Field | undefined;
  readonly #words: Field | undefined;
  readonly #fields: readonly Field[];

  constructor(request: OpenRequest, reference: Reference) {
    const offer = taskOffer(request);
    this.#request = request;
    this.#reference = reference;
    if (reference.what === 'form') this.#schema = offer.kind === 'reply' ? offer.form : offer.schema;
    this.#form = this.#schema === undefined ? undefined : formOf(this.#schema, true);
    if (!this.#form) {
      const control = typedControl((text) => enteredValue(text, 'string'), true);
      this.#words = { ...control, path: [], label: 'Your answer', isRequired: true };
    } else if (offer.kind === 'reply' && offer.formAddsToPick) {
      const control = pickControl(offer.picks.map(({ id, label }) => ({ value: id, label })));
      this.#pick = { ...control, path: [], label: 'Option', isRequired: true };
    }
    this.#fields = [this.#pick ?? [], this.#words ?? [], this.#form?.fields ?? []].flat();
  }

  view(): types.ModalView {
    const inputs = this.#fields.map((field): types.InputBlock => ({
      type: 'input',
      block_id: this.#idOf(field),
      label: plain(field.label, 2_000),
      ...(field.hint && { hint: plain(field.hint, 2_000) }),
      optional: !field.isRequired,
      element: { ...field.element, action_id: 'value' },
    }));
    return {
      type: 'modal',
      title: plain('Your answer', 24),
      submit: plain('Send', 24),
      private_metadata: referenceText(this.#reference),
      blocks: [{ type: 'section', text: plain(requestText(this.#request).title, 3_000) }, ...inputs],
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
      const entry = field.read(values[this.#idOf(field)]?.value ?? {});
      if (entry?.problem !== undefined) problems.set(field, entry.problem);
      else if (entry) entered.set(field, entry.value);
    }
    const schema = this.#schema;
    let data = this.#form?.valueFrom(entered);
    // Pressing Send on an empty form says that the list is empty. Beside a pick it says nothing.
    if (data === undefined && schema !== undefined && !this.#pick)
      data = emptyValue(schema, shapeOf(schema, schema));
    for (const problem of data === undefined ? [] : await check(data)) {
      const { fields } = this.#form!;
      const field = fields.find(({ path }) => path.every((key, at) => key === problem.path[at]));
      const text =
        field?.path.length === problem.path.length ? problem.text : problemInWords(schema!, problem);
      const near = field ?? fields.find(({ path }) => problem.path.every((key, at) => key === path[at]));
      if (!problems.has(near ?? fields[0]!)) problems.set(near ?? fields[0]!, text);
    }
    if (problems.size > 0)
      return {
        errors: Object.fromEntries(
          [...problems].map(([field, text]) => [this.#idOf(field), shortened(text, 500)]),
        ),
      };
    const textOf = (field: Field | undefined): string | undefined =>
      field && (entered.get(field) as string | undefined);
    return { entered: { pick: textOf(this.#pick), words: textOf(this.#words), data } };
  }

  #idOf(field: Field): string {
    return `field ${this.#fields.indexOf(field)}`;
  }
}

/** Under the first input, so that the modal stays open with all that was typed. */
export const errorOnTop = (text: string): Errors => ({ 'field 0': shortened(text, 500) });
