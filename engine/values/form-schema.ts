import { isList, isObject, keysInPointer, own, type Json, type JsonObject, type JsonSchema } from './json.ts';

/** A part of a JSON Schema as a form needs it. Every channel lays its fields out from this. */
export interface FieldShape {
  /** With its local `$ref` and its `allOf` folded in, and without an alternative that is only `null`. */
  readonly schema: JsonObject;
  /** What was folded into `schema`, each as it is written. */
  readonly parts: readonly JsonObject[];
  readonly type: string | undefined;
  readonly title: string | undefined;
  readonly description: string | undefined;
  /** All that it allows, where that can be listed. */
  readonly picks: readonly FieldPick[] | undefined;
  /** Where it is one of several shapes. */
  readonly alternatives: readonly Json[];
  /** Whether an alternative that is only `null` has been left out. */
  readonly hasNullAlternative: boolean;
  /** Whether `null` is allowed, by such an alternative or by its `type`. */
  readonly isNullable: boolean;
  /** An object's fields, with those that it requires and does not describe. */
  readonly members: readonly FieldMember[];
}

export interface FieldPick {
  readonly value: Json;
  readonly label: string;
  readonly hint?: string;
}

interface FieldMember {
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
  const hasNullAlternative = [...parts].some(({ oneOf, anyOf }) => listIn(oneOf ?? anyOf).some(isNull));
  const isListed = schema.enum !== undefined || schema.const !== undefined;
  return {
    schema,
    parts: [...parts],
    type,
    title: textIn(schema.title),
    description: textIn(schema.description),
    picks: picksIn(schema, type),
    alternatives: alternativesIn(schema),
    hasNullAlternative,
    isNullable: hasNullAlternative || (!isListed && [schema.type].flat().includes('null')),
    members: [...new Set([...Object.keys(properties), ...required])].map((key) => ({
      key,
      part: own(properties, key),
      isRequired: required.has(key),
    })),
  };
}

/** What is wrong at one place in a form's values, in words for the person who filled it in. */
export interface FormProblem {
  /** Names of members, and positions in lists from 0. */
  readonly path: readonly string[];
  readonly text: string;
}

export const isNeeded = 'This is needed.';

/** A field's picks as a person is offered them, with `null` as "None" wherever it is allowed. */
export function withNone({ picks, type, schema, isNullable }: FieldShape): readonly FieldPick[] | undefined {
  const none = { value: null, label: 'None' };
  if (picks === undefined) return isNullable && type === undefined && schema.type ? [none] : undefined;
  const named = picks.map((pick) => (pick.value === null && pick.label === 'null' ? none : pick));
  return isNullable && !picks.some(({ value }) => value === null) ? [...named, none] : named;
}

/**
 * What a required field gives when it is left empty: a list without entries, an object with only such members, or
 * `null` where nothing else is allowed. Any other field has to be filled in.
 */
export function emptyValue(root: JsonSchema, shape: FieldShape, depth = 0): Json | undefined {
  const picks = withNone(shape);
  if (picks) return picks.length === 1 && picks[0]!.value === null ? null : undefined;
  if (shape.type === 'array') return Number(shape.schema.minItems ?? 0) > 0 ? undefined : [];
  // An object that requires itself has no end.
  if (shape.type !== 'object' || depth > 3) return undefined;
  const entries = shape.members
    .filter(({ isRequired }) => isRequired)
    .map(({ key, part }) => [key, emptyValue(root, shapeOf(root, part), depth + 1)] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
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

/** What both ask for. Where one keyword cannot say that, as with two patterns, the later one stands. */
function merged(all: JsonObject, part: JsonObject): JsonObject {
  const given = Object.entries(part).filter((entry): entry is [string, Json] => entry[1] !== undefined);
  return {
    ...all,
    ...Object.fromEntries(given.map(([key, value]) => [key, both(key, own(all, key), value)])),
  };
}

function both(keyword: string, one: Json | undefined, other: Json): Json {
  if (one === undefined) return other;
  if (typeof one === 'number' && typeof other === 'number') {
    if (/^(min|exclusiveMin)/.test(keyword)) return Math.max(one, other);
    if (/^(max|exclusiveMax)/.test(keyword)) return Math.min(one, other);
  }
  if (keyword === 'required') return [...new Set([...listIn(one), ...listIn(other)])];
  if (keyword === 'enum') {
    const allowed = new Set(listIn(one).map((value) => JSON.stringify(value)));
    return listIn(other).filter((value) => allowed.has(JSON.stringify(value)));
  }
  if (keyword === 'type') {
    const within = (types: Json, others: Json): Json[] =>
      [types]
        .flat()
        .filter((type) =>
          [others].flat().some((each) => each === type || (each === 'number' && type === 'integer')),
        );
    const shared = [...new Set([...within(other, one), ...within(one, other)])];
    return shared.length > 1 ? shared : (shared[0] ?? other);
  }
  if (!isObject(one) || !isObject(other)) return other;
  if (keyword === 'items') return { allOf: [one, other] };
  if (keyword !== 'properties') return other;
  const fields = Object.entries(other).map(([key, part]) => {
    const earlier = own(one, key);
    return [key, earlier === undefined ? part : { allOf: [earlier, part!] }];
  });
  return { ...one, ...Object.fromEntries(fields) };
}

export function referredTo(root: JsonSchema, reference: string | undefined): unknown {
  if (!reference?.startsWith('#')) return undefined;
  return keysInPointer(unescaped(reference)).reduce<unknown>(
    (at, key) => (typeof at === 'object' && at !== null ? own(at as JsonObject, key) : undefined),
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
