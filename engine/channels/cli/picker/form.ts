import {
  isObject,
  own,
  schemaProblems,
  type Json,
  type JsonObject,
  type JsonSchema,
} from '../../../index.ts';
import type { Item, Prompts } from './prompts.ts';

interface Field {
  readonly schema: JsonObject;
  /** The way to it, such as `repositories 2 › role`. */
  readonly label: string;
  readonly required: boolean;
}

interface Form {
  readonly prompts: Prompts;
  readonly root: JsonSchema;
}

/** Asks for a value of this shape field by field. Nobody types JSON. */
export async function fillForm(prompts: Prompts, schema: JsonSchema, label: string): Promise<Json> {
  const form = { prompts, root: schema };
  const root = flattened(form, schema);
  return (await fill(form, { schema: root, label: typeOf(root) === 'object' ? '' : label, required: true }))!;
}

/** Asks for named values that no schema describes. */
export async function fillFacts(prompts: Prompts, names: readonly string[]): Promise<JsonObject> {
  const facts: [string, Json][] = [];
  for (const name of names) facts.push([name, plainValue(await prompts.type(name, notBlank))]);
  return Object.fromEntries(facts);
}

export function notBlank(text: string): string | undefined {
  return text.trim() === '' ? 'Type something, or press Ctrl-C to leave it for later.' : undefined;
}

/** `undefined` when an optional field is left out. */
async function fill(form: Form, field: Field): Promise<Json | undefined> {
  const { schema, label, required } = field;
  if (required && schema.const !== undefined) return schema.const;
  const values = valuesOf(schema);
  if (values) return pick<Json>(form, field, values, schema.default);
  const shapes = listIn(schema.oneOf ?? schema.anyOf)
    .map((shape) => flattened(form, shape))
    .filter((shape) => shape.type !== 'null');
  if (shapes.length > 0 && schema.properties === undefined) {
    const items = shapes.map((shape, at) => ({
      value: shape,
      label: textIn(shape.title) ?? `${at + 1}: ${typeOf(shape) ?? 'any'}`,
    }));
    if (shapes.length === 1) return fill(form, { ...field, schema: shapes[0]! });
    const shape = await pick(form, field, items);
    return shape && fill(form, { schema: shape, label, required: true });
  }
  const type = typeOf(schema);
  if (type === 'array') return fillList(form, field);
  if (type !== 'object') return fillScalar(form, field, type);
  return required || (await agree(form, `Fill in ${label}?`)) ? fillObject(form, field) : undefined;
}

function pick<Value>(
  { prompts }: Form,
  field: Field,
  items: readonly Item<Value>[],
  first?: Value,
): Promise<Value | undefined> {
  const none = field.required ? [] : [{ value: undefined, label: 'Leave it out' }];
  return prompts.pick<Value | undefined>(messageFor(field), [...none, ...items], first);
}

async function fillObject(form: Form, { schema, label }: Field): Promise<JsonObject> {
  const within = (name: string): string => (label === '' ? name : `${label} › ${name}`);
  const properties = isObject(schema.properties) ? schema.properties : {};
  const required = listIn(schema.required).filter((name) => typeof name === 'string');
  const names = new Set([...Object.keys(properties), ...required]);
  const fields: [string, Json | undefined][] = [];
  for (const name of names) {
    const property = flattened(form, own(properties, name));
    const field = {
      schema: property,
      label: within(textIn(property.title) ?? name),
      required: required.includes(name),
    };
    fields.push([name, await fill(form, field)]);
  }
  while (names.size === 0 && schema.additionalProperties !== false) {
    const name = (
      await form.prompts.type(within("A field's name (Enter if there are no more)"), () => undefined)
    ).trim();
    if (name === '') break;
    fields.push([
      name,
      await fill(form, {
        schema: flattened(form, schema.additionalProperties),
        label: within(name),
        required: true,
      }),
    ]);
  }
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

async function fillList(form: Form, field: Field): Promise<Json | undefined> {
  const { schema, label, required } = field;
  const item = flattened(form, schema.items);
  const least = Number(schema.minItems ?? 0);
  const values = valuesOf(item);
  const list = values ? await form.prompts.pickSeveral(messageFor(field), values, required && least > 0) : [];
  while (!values && list.length < Number(schema.maxItems ?? Infinity)) {
    const needed = list.length < least && (required || list.length > 0);
    if (!needed && !(await agree(form, `Add ${list.length > 0 ? 'another' : 'one'} to ${label}?`))) break;
    list.push((await fill(form, { schema: item, label: `${label} ${list.length + 1}`, required: true }))!);
  }
  return required || list.length > 0 ? list : undefined;
}

async function fillScalar(
  { prompts }: Form,
  field: Field,
  type: string | undefined,
): Promise<Json | undefined> {
  const { schema, required } = field;
  const valueOf = (text: string): Json => (type === 'string' ? text : plainValue(text));
  const problem = (text: string): string | undefined =>
    text.trim() === '' ? (required ? notBlank(text) : undefined) : schemaProblems(schema, valueOf(text))[0];
  const initial = typeof schema.default === 'object' ? undefined : schema.default?.toString();
  const text = await prompts.type(messageFor(field, required ? '' : ' (optional)'), problem, initial);
  return text.trim() === '' ? undefined : valueOf(text);
}

function agree({ prompts }: Form, message: string): Promise<boolean> {
  return prompts.pick(message, [
    { value: false, label: 'No' },
    { value: true, label: 'Yes' },
  ]);
}

/** A number or a truth value where the text is one. */
function plainValue(text: string): Json {
  const word = text.trim().toLowerCase();
  if (word === 'true' || word === 'false') return word === 'true';
  return /^[+-]?((0|[1-9]\d*)(\.\d+)?|\.\d+)(e[+-]?\d{1,2})?$/.test(word) ? Number(word) : text;
}

function messageFor({ schema, label }: Field, remark = ''): string {
  return [`${label}${remark}`, textIn(schema.description)].filter(Boolean).join(': ');
}

/** All that a schema allows, where that can be listed. */
function valuesOf(schema: JsonObject): Item<Json>[] | undefined {
  const item = (value: Json): Item<Json> => ({ value, label: textIn(value) ?? JSON.stringify(value) });
  if (schema.const !== undefined) return [item(schema.const)];
  if (listIn(schema.enum).length > 0) return listIn(schema.enum).map(item);
  if (typeOf(schema) === 'boolean')
    return [
      { value: true, label: 'Yes' },
      { value: false, label: 'No' },
    ];
  const shapes = listIn(schema.oneOf ?? schema.anyOf).filter(isObject);
  if (shapes.length === 0 || shapes.some((shape) => shape.const === undefined)) return undefined;
  return shapes.map((shape) => ({
    value: shape.const!,
    label: textIn(shape.title) ?? item(shape.const!).label,
    hint: textIn(shape.description),
  }));
}

function typeOf(schema: JsonObject): string | undefined {
  const declared = [schema.type].flat().find((type) => type !== 'null');
  return (
    textIn(declared) ?? (schema.properties || schema.required ? 'object' : schema.items ? 'array' : undefined)
  );
}

const deepestReference = 20;

/** A schema with its local `$ref` and its `allOf` folded in. */
function flattened(form: Form, schema: unknown, depth = 0): JsonObject {
  if (!isObject(schema) || depth > deepestReference) return {};
  const { $ref, allOf, ...rest } = schema;
  const parts = [...listIn(allOf), referredTo(form.root, textIn($ref))].map((part) =>
    flattened(form, part, depth + 1),
  );
  return [...parts, rest].reduce((all, part) => ({
    ...all,
    ...part,
    ...(isObject(all.properties) &&
      isObject(part.properties) && { properties: { ...all.properties, ...part.properties } }),
    ...(all.required !== undefined && {
      required: [...new Set([...listIn(all.required), ...listIn(part.required)])],
    }),
  }));
}

function referredTo(root: JsonSchema, reference: string | undefined): unknown {
  if (!reference?.startsWith('#')) return undefined;
  const keys = decodeURIComponent(reference).split('/').slice(1);
  return keys.reduce<unknown>(
    (at, key) =>
      typeof at === 'object' && at !== null
        ? own(at as JsonObject, key.replaceAll('~1', '/').replaceAll('~0', '~'))
        : undefined,
    root,
  );
}

const listIn = (value: Json | undefined): readonly Json[] =>
  Array.isArray(value) ? (value as readonly Json[]) : [];
const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
