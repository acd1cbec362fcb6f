import { isList, isObject, own, type Json, type JsonObject, type JsonSchema } from './json.ts';

/** A part of a JSON Schema as a form needs it. Every channel lays its fields out from this. */
export interface FieldShape {
  /** With its local `$ref` and its `allOf` folded in, and without an alternative that is only `null`. */
  readonly schema: JsonObject;
  readonly type: string | undefined;
  readonly title: string | undefined;
  readonly description: string | undefined;
  /** All that it allows, where that can be listed. */
  readonly picks: readonly FieldPick[] | undefined;
  /** Where it is one of several shapes. */
  readonly alternatives: readonly Json[];
  /** Whether an alternative that is only `null` has been left out. */
  readonly hasNullAlternative: boolean;
  /** An object's fields, with those that it requires and does not describe. */
  readonly members: readonly FieldMember[];
}

export interface FieldPick {
  readonly value: Json;
  readonly label: string;
  readonly hint?: string;
}

export interface FieldMember {
  readonly key: string;
  readonly part: Json | undefined;
  readonly isRequired: boolean;
}

/** `part` lies in `root`, which its references point into. */
export function shapeOf(root: JsonSchema, part: unknown): FieldShape {
  const parts = new Set<JsonObject>();
  const schema = folded(root, part, parts);
  const properties = isObject(schema.properties) ? schema.properties : {};
  const required = new Set(listIn(schema.required).filter((key) => typeof key === 'string'));
  const type =
    textIn([schema.type].flat().find((each) => each !== 'null')) ??
    (schema.properties || schema.required ? 'object' : schema.items ? 'array' : undefined);
  return {
    schema,
    type,
    title: textIn(schema.title),
    description: textIn(schema.description),
    picks: picksIn(schema, type),
    alternatives: alternativesIn(schema),
    hasNullAlternative: [...parts].some(({ oneOf, anyOf }) => listIn(oneOf ?? anyOf).some(isNull)),
    members: [...new Set([...Object.keys(properties), ...required])].map((key) => ({
      key,
      part: own(properties, key),
      isRequired: required.has(key),
    })),
  };
}

/** What was typed where no schema gives a type: a number, true or false as such, and in quotes as text. */
export function typedValue(text: string): Json {
  const word = text.trim();
  if (/^(true|false)$/i.test(word)) return word.toLowerCase() === 'true';
  if (/^[+-]?((0|[1-9]\d*)(\.\d+)?|\.\d+)(e[+-]?\d{1,2})?$/i.test(word)) return Number(word);
  try {
    return /^(["[{]|null$)/.test(word) ? (JSON.parse(word) as Json) : word;
  } catch {
    return word;
  }
}

const listIn = (value: Json | undefined): readonly Json[] => (isList(value) ? value : []);
const isNull = (part: Json): boolean => isObject(part) && part.type === 'null';
const textIn = (value: Json | undefined): string | undefined =>
  typeof value === 'string' ? value : undefined;

/** Beside `properties`, alternatives only add rules, which the engine checks. */
function alternativesIn({ oneOf, anyOf, properties }: JsonObject): readonly Json[] {
  if (properties !== undefined) return [];
  return listIn(oneOf ?? anyOf).filter((each) => !isNull(each));
}

function picksIn(schema: JsonObject, type: string | undefined): readonly FieldPick[] | undefined {
  const plain = (value: Json): FieldPick => ({ value, label: textIn(value) ?? JSON.stringify(value) });
  if (schema.const !== undefined) return [plain(schema.const)];
  if (listIn(schema.enum).length > 0) return listIn(schema.enum).map(plain);
  if (type === 'boolean') return [true, false].map((value) => ({ value, label: value ? 'Yes' : 'No' }));
  const alternatives = alternativesIn(schema);
  const constants = alternatives.filter(isObject).filter((each) => each.const !== undefined);
  if (constants.length === 0 || constants.length < alternatives.length) return undefined;
  return constants.map((each) => ({
    value: each.const!,
    label: textIn(each.title) ?? plain(each.const!).label,
    hint: textIn(each.description),
  }));
}

/** Each part is folded in once, so references that loop or fan out cost no more than the schema's size. */
function folded(root: JsonSchema, part: unknown, seen: Set<JsonObject>): JsonObject {
  if (!isObject(part) || seen.has(part)) return {};
  seen.add(part);
  const { $ref, allOf, ...rest } = part;
  const alternatives = alternativesIn(rest);
  const only = alternatives.length === 1 ? alternatives : [];
  const inherited = [...listIn(allOf), referredTo(root, textIn($ref)), ...only];
  const itself = only.length > 0 ? { ...rest, oneOf: undefined, anyOf: undefined } : rest;
  return [...inherited.map((each) => folded(root, each, seen)), itself].reduce(merged, {});
}

function merged(all: JsonObject, part: JsonObject): JsonObject {
  return {
    ...all,
    ...Object.fromEntries(Object.entries(part).filter(([, value]) => value !== undefined)),
    ...(isObject(all.properties) &&
      isObject(part.properties) && { properties: { ...all.properties, ...part.properties } }),
    ...(all.required !== undefined && {
      required: [...new Set([...listIn(all.required), ...listIn(part.required)])],
    }),
  };
}

export function referredTo(root: JsonSchema, reference: string | undefined): unknown {
  if (!reference?.startsWith('#')) return undefined;
  const keys = unescaped(reference).split('/').slice(1);
  return keys.reduce<unknown>(
    (at, key) =>
      typeof at === 'object' && at !== null
        ? own(at as JsonObject, key.replaceAll('~1', '/').replaceAll('~0', '~'))
        : undefined,
    root,
  );
}

/** A question's `form` is never compiled, so a reference in it may be malformed. */
function unescaped(reference: string): string {
  try {
    return decodeURIComponent(reference);
  } catch {
    return reference;
  }
}
