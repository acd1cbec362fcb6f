import { enteredValue } from '../../../values/entered-value.ts';
import { formProblems, problemInWords } from '../../../values/form-problems.ts';
import { shapeOf, withNone, type FieldShape } from '../../../values/form-schema.ts';
import { isObject, type Json, type JsonObject, type JsonSchema } from '../../../values/json.ts';
import { show } from '../../../values/wording.ts';
import { Closed, type Item, type Prompts } from './prompts.ts';

interface Field {
  readonly shape: FieldShape;
  /** The way to it, such as `repositories 2 › role`. */
  readonly label: string;
  readonly required: boolean;
}

interface Form {
  readonly prompts: Prompts;
  readonly root: JsonSchema;
}

/** Asks for a value of this shape field by field, and again for what the whole schema refuses. Nobody types JSON. */
export async function fillForm(prompts: Prompts, root: JsonSchema, label: string): Promise<Json> {
  const form = { prompts, root };
  const shape = shapeOf(root, root);
  const whole = { shape, label: shape.type === 'object' ? '' : label, required: true };
  let value = (await fill(form, whole))!;
  for (;;) {
    const problems = formProblems(root, value);
    if (problems.length === 0) return value;
    prompts.warn(problems.map((problem) => problemInWords(root, problem)).join('\n'));
    const members = shape.members.filter(({ key }) => problems.some(({ path }) => path[0] === key));
    // A form that asks nothing, or that cannot be satisfied, would otherwise go round for ever.
    if (!(await agree(form, 'Put that right? No leaves it for later', true))) throw new Closed();
    if (members.length === 0 || !isObject(value)) {
      value = (await fill(form, whole))!;
      continue;
    }
    const kept = Object.entries(value).filter(([name]) => !members.some(({ key }) => key === name));
    const mended = await fillObject(form, { ...whole, shape: { ...shape, members } });
    value = { ...Object.fromEntries(kept), ...mended };
  }
}

/** Asks for a decision table's facts. One that is left out is taken from the run's data. */
export async function fillFacts(prompts: Prompts, names: readonly string[]): Promise<JsonObject> {
  const facts: [string, Json][] = [];
  for (const name of names) {
    const text = await prompts.type(`${name} (Enter if the run has it already)`, (typed) =>
      typed === '' ? undefined : enteredValue(typed).problem,
    );
    if (text !== '') facts.push([name, enteredValue(text).value!]);
  }
  return Object.fromEntries(facts);
}

export function notBlank(text: string): string | undefined {
  return text.trim() === '' ? 'Type something, or press Ctrl-C to leave it for later.' : undefined;
}

/** `undefined` when an optional field is left out. */
async function fill(form: Form, field: Field): Promise<Json | undefined> {
  const { shape, label, required } = field;
  const { schema, type, alternatives, isNullable } = shape;
  const picks = withNone(shape);
  if (required && schema.const !== undefined) return schema.const;
  if (picks) return pick<Json>(form, field, picks);
  if (required && isNullable) {
    const ways = [
      { value: false, label: 'Fill it in' },
      { value: true, label: 'None' },
    ];
    if (await form.prompts.decide(messageFor(field) || 'Answer', ways)) return null;
  }
  if (alternatives.length > 0) {
    const items = alternatives
      .map((part) => shapeOf(form.root, part))
      .map((value, at) => ({ value, label: value.title ?? `${at + 1}: ${value.type ?? 'any'}` }));
    const picked = await pick(form, field, items);
    return picked && fill(form, { shape: picked, label, required: true });
  }
  if (type === 'array') return fillList(form, field);
  if (type !== 'object') return fillScalar(form, field);
  return required || (await agree(form, `Fill in ${label}?`)) ? fillObject(form, field) : undefined;
}

function pick<Value>(
  { prompts }: Form,
  field: Field,
  items: readonly Item<Value>[],
): Promise<Value | undefined> {
  if (field.required) return prompts.decide(messageFor(field), items);
  const none = { value: undefined, label: 'Leave it out' };
  return prompts.pick<Value | undefined>(messageFor(field), [none, ...items]);
}

async function fillObject(form: Form, { shape: { schema, members }, label }: Field): Promise<JsonObject> {
  const within = (name: string): string => (label === '' ? name : `${label} › ${name}`);
  const fields: [string, Json | undefined][] = [];
  const add = async (key: string, part: unknown, required: boolean): Promise<void> => {
    const shape = shapeOf(form.root, part);
    fields.push([key, await fill(form, { shape, label: within(shape.title ?? key), required })]);
  };
  for (const { key, part, isRequired } of members) await add(key, part, isRequired);
  while (members.length === 0 && schema.additionalProperties !== false) {
    const key = await form.prompts.type(
      within("A field's name (Enter if there are no more)"),
      () => undefined,
    );
    if (key.trim() === '') break;
    await add(key.trim(), schema.additionalProperties, true);
  }
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

async function fillList(form: Form, field: Field): Promise<Json | undefined> {
  const {
    shape: { schema },
    label,
    required,
  } = field;
  const shape = shapeOf(form.root, schema.items);
  const { picks } = shape;
  const least = Number(schema.minItems ?? 0);
  const list = picks ? await pickSeveral(form, field, picks, least) : [];
  while (!picks && list.length < Number(schema.maxItems ?? Infinity)) {
    const needed = list.length < least && (required || list.length > 0);
    const message = `${label}: add ${list.length > 0 ? 'another' : 'one'}?`;
    // A required list that is left empty says "none", which is an answer.
    if (!needed && !(await agree(form, message, required && list.length === 0))) break;
    list.push((await fill(form, { shape, label: `${label} ${list.length + 1}`, required: true }))!);
  }
  return required || list.length > 0 ? list : undefined;
}

async function pickSeveral(
  form: Form,
  field: Field,
  items: readonly Item<Json>[],
  least: number,
): Promise<Json[]> {
  for (;;) {
    const list = await form.prompts.pickSeveral(messageFor(field), items, field.required && least > 0);
    if (list.length > 0 || !field.required || (await agree(form, 'None of them?', true))) return list;
  }
}

async function fillScalar({ prompts }: Form, field: Field): Promise<Json | undefined> {
  const {
    shape: { schema, type },
    required,
  } = field;
  const problem = (text: string): string | undefined => {
    if (text === '') return required ? notBlank(text) : undefined;
    const entry = enteredValue(text, type);
    return entry.problem ?? formProblems(schema, entry.value)[0]?.text;
  };
  const text = await prompts.type(messageFor(field, required ? '' : ' (optional)'), problem);
  return text === '' ? undefined : enteredValue(text, type).value;
}

function agree({ prompts }: Form, message: string, isAnswer = false): Promise<boolean> {
  const items = [
    { value: false, label: 'No' },
    { value: true, label: 'Yes' },
  ];
  return isAnswer ? prompts.decide(message, items) : prompts.pick(message, items);
}

/** A schema's default is named and never filled in, or a stray Enter would make it somebody's word. */
function messageFor({ shape, label }: Field, remark = ''): string {
  const usual = shape.schema.default === undefined ? '' : ` (usually ${show(shape.schema.default)})`;
  return [`${label}${remark}${usual}`, shape.description].filter(Boolean).join(': ');
}
