import type { ErrorObject, ValidateFunction } from 'ajv';
import { checkWithMetaSchema, compileWithAjv } from './ajv-compiler.ts';
import { BoundedMap } from './collections.ts';
import { hasMoreValues } from './data-size.ts';
import { keysInPointer, type JsonSchema } from './json.ts';
import { prebuiltValidators } from './prebuilt-validators.ts';
import { checkSchemaKind } from './schema-kind.ts';
import { codeOf, issuesOf } from './standard-schema.ts';
import { didYouMean, listOf, show } from './wording.ts';

const mostProblems = 10;
const longestMessage = 500;
/** ajv's list of errors has no limit, and takes quadratic time to build. A larger value is told its first. */
const mostValuesForAllProblems = 5_000;

/** One sentence for each way in which the value breaks the schema; none if it conforms. */
export function schemaProblems(schema: JsonSchema, value: unknown): string[] {
  const code = codeOf(schema);
  const problems = code?.isOrigin ? [] : jsonSchemaProblems(schema, value);
  if (code === undefined || problems.length > 0) return problems;
  return issuesOf(code, value)
    .slice(0, mostProblems)
    .map(({ path, message }) => `${fieldName(path)}${asSentence(message)}`);
}

/** A library's message may quote the whole value. */
export function asSentence(message: string): string {
  const text = message.length > longestMessage ? `${message.slice(0, longestMessage)}…` : message;
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}

function jsonSchemaProblems(schema: JsonSchema, value: unknown): string[] {
  const errors = schemaErrors(schema, value).slice(0, 10 * mostProblems);
  return [...new Set(errors.map(describe))].slice(0, mostProblems);
}

export function schemaErrors(schema: JsonSchema, value: unknown): ErrorObject[] {
  const validators = compileSchema(schema);
  const validate = hasMoreValues(value, mostValuesForAllProblems)
    ? (validators.first ??= compileWithAjv(schema, { allErrors: false }).validate)
    : validators.all;
  if (validate(value)) return [];
  // An `if` error only says that its branch failed, and the branch's own errors are in the list.
  return validate.errors!.filter((error) => error.keyword !== 'if');
}

interface Validators {
  readonly all: ValidateFunction;
  first?: ValidateFunction;
}

const byIdentity = new WeakMap<object, Validators>();
// Questions bring schemas of their own, as equal copies; compiling one takes a millisecond.
const byText = new BoundedMap<string, Validators>(500);

export function compileSchema(schema: JsonSchema): Validators {
  const known = typeof schema === 'object' ? byIdentity.get(schema) : undefined;
  if (known) return known;
  const text = JSON.stringify(schema);
  let validators = byText.get(text);
  if (!validators) {
    validators = { all: prebuiltValidators.get(text)?.() ?? compileWithAjv(schema).validate };
    byText.set(text, validators);
  }
  if (typeof schema === 'object') byIdentity.set(schema, validators);
  return validators;
}

/**
 * Also refuses a schema that ajv would take although it checks nothing, such as one with
 * `properties: { name: 'string' }`. The first use is slow, so it is for users' schemas at load.
 */
export function checkSchema(schema: JsonSchema): void {
  checkSchemaKind(schema);
  compileSchema(schema);
  checkWithMetaSchema(schema, (error) => `at ${describe(error).slice(0, -1)}`);
}

export function pathOf(error: ErrorObject): string[] {
  return keysInPointer(error.instancePath);
}

function describe(error: ErrorObject): string {
  const path = pathOf(error);
  const at = (...more: string[]): string => fieldName([...path, ...more]);
  const params = error.params as Record<string, unknown>;
  const found = `but found ${show(error.data)}.`;
  const fields = (error.parentSchema?.properties ?? {}) as Record<string, { type?: unknown } | undefined>;
  switch (error.keyword) {
    case 'required': {
      const name = String(params.missingProperty);
      return `${at(name)}expected ${typeName(fields[name]?.type)}, but it is missing.`;
    }
    case 'additionalProperties':
    case 'unevaluatedProperties': {
      const name = String(params.additionalProperty ?? params.unevaluatedProperty);
      const names = Object.keys(fields);
      const hint = didYouMean(name, names) || (names.length > 0 ? ` Expected ${listOf(names)}.` : '');
      return `${at(name)}there is no such field.${hint}`;
    }
    case 'type':
      return `${at()}expected ${typeName(params.type)}, ${found}`;
    case 'enum': {
      const allowed = params.allowedValues as unknown[];
      const hint = typeof error.data === 'string' ? didYouMean(error.data, allowed.map(String)) : '';
      return `${at()}expected ${listOf(allowed)}, ${found}${hint}`;
    }
    case 'const':
      return `${at()}expected ${show(params.allowedValue)}, ${found}`;
    case 'false schema':
      return `${at()}expected nothing here, ${found}`;
    case 'not': {
      // `{ not: {}, description }` forbids a field and says why.
      const why: unknown = error.parentSchema?.description;
      return typeof why === 'string' ? `${at()}${why}` : `${at()}${show(error.data)} is not allowed here.`;
    }
    default:
      return `${at()}expected it to ${(error.message ?? '').replace(/^must NOT/, 'not').replace(/^must /, '')}, ${found}`;
  }
}

function fieldName(path: readonly string[]): string {
  const name = path.map((part) => (/^\d+$/.test(part) ? `[${part}]` : `.${part.slice(0, 80)}`)).join('');
  return name === '' ? '' : `${name.replace(/^\./, '')}: `;
}

const typeNames: Readonly<Record<string, string>> = {
  string: 'a string',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
};

function typeName(type: unknown): string {
  return [type]
    .flat()
    .map((name) => typeNames[String(name)] ?? 'a value')
    .join(' or ');
}
