import type { Json, JsonObject, JsonSchema } from '../../../index.ts';
import { h } from './dom.ts';
import { FieldProblem, group, jsonField, listField, pickField, typedField } from './fields.ts';
import type { Caption, Field } from './fields.ts';
import { inWords } from './words.ts';

/** Deeper than this, as in a schema that refers to itself, the rest is typed as JSON. */
const deepest = 4;
const mostChips = 5;
const inputTypes = new Map([
  ['date', 'date'],
  ['date-time', 'datetime-local'],
  ['email', 'email'],
  ['uri', 'url'],
]);

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const listIn = (value: Json | undefined): readonly Json[] => (Array.isArray(value) ? value : []);
const textIn = (value: Json | undefined): string | undefined =>
  typeof value === 'string' ? value : undefined;
const numberIn = (value: Json | undefined): number | undefined =>
  typeof value === 'number' ? value : undefined;
const shown = (value: Json): string => textIn(value) ?? JSON.stringify(value);

/** A form for a JSON Schema. What has no control of its own is typed as JSON; the server has the last word. */
export function schemaForm(whole: JsonSchema, label: string): Field {
  const root = whole as Json;

  function resolved(given: Json | undefined): JsonObject {
    const schema = isObject(given) ? given : {};
    const pointer = textIn(schema.$ref);
    if (!pointer?.startsWith('#')) return schema;
    const steps = pointer.split('/').slice(1);
    const target = steps.reduce<Json | undefined>((at, step) => (isObject(at) ? at[step] : undefined), root);
    return { ...(isObject(target) && target), ...schema };
  }

  function fieldFor(given: Json | undefined, name: string, need: Caption['need'], depth: number): Field {
    const schema = resolved(given);
    const caption = { label: textIn(schema.title) ?? name, hint: textIn(schema.description), need };
    const type = [schema.type].flat().findLast((each) => each !== 'null');
    const picks = picksIn(schema);
    if (picks)
      return picks.length > mostChips ? selectField(caption, picks) : pickField(caption, picks, 'chips');
    if (type === 'string') return textField(caption, schema);
    if (type === 'number' || type === 'integer') {
      const [min, max] = [numberIn(schema.minimum), numberIn(schema.maximum)];
      const range = type === 'number' ? { step: 'any', min, max } : { min: min && Math.ceil(min), max };
      return typedField(caption, h('input', { type: 'number', ...range }), Number);
    }
    if (depth < deepest && type === 'array' && isObject(schema.items)) {
      const { items } = schema;
      const members = picksIn(resolved(items));
      if (members) return pickField(caption, members, 'chips', true);
      const isRecord = isObject(resolved(items).properties);
      const newItem = (): Field => fieldFor(items, isRecord ? '' : 'Item', 'required', depth + 1);
      return listField(caption, newItem, numberIn(schema.maxItems) ?? Infinity);
    }
    if (depth < deepest && isObject(schema.properties)) {
      return objectField(
        depth === 0 ? { ...caption, label: textIn(schema.title) ?? '' } : caption,
        schema,
        depth,
      );
    }
    return jsonField(caption);
  }

  function objectField(caption: Caption, schema: JsonObject, depth: number): Field {
    const required = listIn(schema.required);
    const unlisted = required.length > 0 ? 'optional' : undefined;
    const members = Object.entries(schema.properties as JsonObject).map(([key, member]) => {
      const isRequired = required.includes(key);
      const { title, type } = resolved(member);
      const field = fieldFor(member, inWords(key), isRequired ? 'required' : unlisted, depth + 1);
      return { key, field, isRequired, isList: type === 'array', label: textIn(title) ?? inWords(key) };
    });
    return {
      element: group(
        caption,
        h(
          'div',
          'members',
          members.map(({ field }) => field.element),
        ),
      ),
      read() {
        const values = members.map(({ field }) => field.read());
        if (values.every((value) => value === undefined)) return undefined;
        const entries = members.flatMap(({ key, field, isRequired, isList, label: name }, index) => {
          const value = values[index];
          if (value !== undefined) return [[key, value] as const];
          if (isRequired && !isList) throw new FieldProblem(`“${name}” is needed.`, field.element);
          return isRequired ? [[key, []] as const] : [];
        });
        return Object.fromEntries(entries);
      },
    };
  }

  return fieldFor(root, label, 'required', 0);
}

type Picks = readonly { readonly value: Json; readonly label: string }[];

function picksIn(schema: JsonObject): Picks | undefined {
  if (Array.isArray(schema.enum)) return listIn(schema.enum).map((value) => ({ value, label: shown(value) }));
  const alternatives: readonly Json[] =
    schema.const === undefined ? listIn(schema.oneOf ?? schema.anyOf) : [{ const: schema.const }];
  const constants = alternatives.filter(isObject).filter((each) => each.const !== undefined);
  if (constants.length > 0 && constants.length === alternatives.length) {
    return constants.map((each) => ({ value: each.const!, label: textIn(each.title) ?? shown(each.const!) }));
  }
  if (![schema.type].flat().includes('boolean')) return undefined;
  return [
    { value: true, label: 'Yes' },
    { value: false, label: 'No' },
  ];
}

function selectField(caption: Caption, picks: Picks): Field {
  const options = picks.map(({ label }, value) => h('option', { value }, label));
  const select = h('select', {}, h('option', { value: '' }, 'Choose…'), options);
  return typedField(caption, select, (index) => picks[Number(index)]!.value);
}

function textField(caption: Caption, schema: JsonObject): Field {
  const type = inputTypes.get(textIn(schema.format) ?? '') ?? 'text';
  const lengths = { minlength: numberIn(schema.minLength), maxlength: numberIn(schema.maxLength) };
  if (type === 'text' && (lengths.maxlength ?? 0) > 200)
    return typedField(caption, h('textarea', { rows: 3, ...lengths }));
  const control = h('input', { type, ...lengths, autocapitalize: 'off' });
  return typedField(caption, control, (text) =>
    type === 'datetime-local' ? new Date(text).toISOString() : text,
  );
}
