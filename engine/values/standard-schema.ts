// A Standard Schema (standardschema.dev) is code, and a run is JSON. So a run keeps the schema's JSON Schema, with a
// mark that says that there is more to it, and a program that has the code attaches that to its copy.

import { memoized } from './collections.ts';
import { messageOf, ParleyError } from './errors.ts';
import { isObject, type JsonObject, type JsonSchema } from './json.ts';

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

interface Outcome {
  readonly issues?: readonly Issue[] | undefined;
}

interface Standard {
  readonly vendor: string;
  readonly validate?: (value: unknown) => Outcome | Promise<Outcome>;
  readonly jsonSchema?: { input(options: { target: string; libraryOptions?: object }): object };
}

interface Code {
  readonly standard: Standard;
  /** Whether the JSON Schema was made from this very code, and so has nothing to add to it. */
  readonly isOrigin: boolean;
}

/** Its value is the name of the library. */
const codeMark = 'x-checked-by';

/** Has a library pass over a part that JSON Schema cannot express, instead of giving up on the whole. */
const leniency = new Map<string, object>([
  ['zod', { unrepresentable: 'any' }],
  ['valibot', { errorMode: 'ignore' }],
]);

const codes = new WeakMap<object, Code>();
const converted = memoized((schema: object) => convert(standardOf(schema)!));

function standardOf(value: unknown): Standard | undefined {
  if (!isObject(value) && typeof value !== 'function') return undefined;
  // What `z.toJSONSchema` returns is a JSON Schema, although it has a hidden `~standard`.
  const isPlain = Object.getPrototypeOf(value) === Object.prototype;
  if (isPlain && !Object.prototype.propertyIsEnumerable.call(value, '~standard')) return undefined;
  const standard = (value as { '~standard'?: Standard })['~standard'];
  return typeof standard?.validate === 'function' || standard?.jsonSchema ? standard : undefined;
}

export function isStandardSchema(value: unknown): value is object {
  return standardOf(value) !== undefined;
}

/** A Standard Schema's JSON Schema, marked and with its code attached. Anything else is given back. */
export function asJsonSchema<Other>(schema: Other): Other | object {
  return isStandardSchema(schema) ? converted(schema) : schema;
}

function convert(standard: Standard): object {
  const describe = (): object | undefined =>
    standard.jsonSchema?.input({ target: 'draft-2020-12', libraryOptions: leniency.get(standard.vendor) });
  if (standard.validate === undefined) return { ...describe() };
  let json: object = { [codeMark]: standard.vendor };
  try {
    json = { ...describe(), ...json };
  } catch {
    // A library throws where it has no JSON Schema to give. The code still checks the value.
  }
  codes.set(json, { standard, isOrigin: true });
  return json;
}

export function isMarked(schema: unknown): schema is JsonObject & { readonly [codeMark]: string } {
  return isObject(schema) && typeof schema[codeMark] === 'string';
}

/** Lets a stored copy be checked by the code of `source`, which came from `asJsonSchema`. */
export function attachCode(copy: unknown, source: unknown): void {
  const code = isMarked(source) ? codes.get(source) : undefined;
  if (code && isMarked(copy) && copy !== source)
    codes.set(copy, { ...code, isOrigin: JSON.stringify(copy) === JSON.stringify(source) });
}

/** The same, from the first of these that has code, and the copy's JSON Schema. */
export function attachSameCode(copy: unknown, sources: readonly unknown[]): void {
  const text = JSON.stringify(copy);
  const same = sources.find((source) => !lacksCode(source) && JSON.stringify(source) === text);
  attachCode(copy, same);
}

export function codeOf(schema: JsonSchema): Code | undefined {
  return typeof schema === 'object' ? codes.get(schema) : undefined;
}

export function lacksCode(schema: unknown): boolean {
  return isMarked(schema) && !codes.has(schema);
}

/** The JSON Schema alone would let through what a refinement refuses. */
export function requireCode(schema: JsonSchema | undefined, what: string): void {
  if (!isMarked(schema) || codes.has(schema)) return;
  const message = `${what} has to be checked by a ${schema[codeMark]} schema, which this program does not have. Give it the run's schemas, as with --handlers, or migrate the run to today's.`;
  throw new ParleyError('INVALID_SCHEMA', message);
}

/** What the library makes of the value is dropped: a journal holds what was sent, with no default or transform. */
export function issuesOf({ standard }: Code, value: unknown): { path: string[]; message: string }[] {
  let outcome: Outcome | Promise<Outcome>;
  try {
    // Some libraries transform in place.
    outcome = standard.validate!(structuredClone(value));
  } catch (cause) {
    const message = `the ${standard.vendor} schema threw: ${messageOf(cause)}`;
    throw new ParleyError('INVALID_SCHEMA', message, {}, { cause });
  }
  if (outcome instanceof Promise) {
    outcome.catch(() => {});
    const message = `expected the ${standard.vendor} schema to answer at once, but it is asynchronous, or a refinement threw. Make such a check a step of the process.`;
    throw new ParleyError('INVALID_SCHEMA', message);
  }
  if (outcome.issues?.length === 0) return [{ path: [], message: 'the schema gave no reason' }];
  return Array.from(outcome.issues ?? [], ({ path = [], message }) => ({
    path: Array.from(path, (part) => String(typeof part === 'object' ? part.key : part)),
    message,
  }));
}
