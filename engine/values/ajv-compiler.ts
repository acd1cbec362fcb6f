import { createRequire } from 'node:module';
import type { Ajv, ErrorObject, Options, ValidateFunction } from 'ajv';
import { isMultipleOf } from './decimal.ts';
import { messageOf, ParleyError } from './errors.ts';
import { isObject, type JsonSchema } from './json.ts';
import { withDistinctIds } from './schema-ids.ts';
import { compilePattern } from './schema-pattern.ts';
import { show } from './wording.ts';

const require = createRequire(import.meta.url);

/** The module that has ajv's class for each draft. */
const modules = {
  'draft-04': 'ajv-draft-04',
  // Draft-07 only adds keywords to it.
  'draft-06': 'ajv',
  'draft-07': 'ajv',
  '2019-09': 'ajv/dist/2019.js',
  '2020-12': 'ajv/dist/2020.js',
};

type Draft = keyof typeof modules;

const drafts = Object.keys(modules) as Draft[];

/** `code` is what ajv writes into the bundled validators, whose patterns all take the `u` flag. */
const regExp = Object.assign((pattern: string) => compilePattern(pattern), { code: 'new RegExp' });

/** With `source`, ajv keeps the validator's code, so that the build can write it to a file. */
export function compileWithAjv(
  schema: JsonSchema,
  { source = false, allErrors = true } = {},
): { ajv: Ajv; validate: ValidateFunction } {
  return inItsDraft(schema, (draft, body) => {
    // An instance for each schema, so that two schemas may share an `$id`, and none is kept for ever.
    // Optimizing would double the time to compile, and V8 removes the same dead code anyway.
    const code = { optimize: source, source, lines: source, regExp };
    const ajv = ajvFor(draft, { allErrors, meta: false, code });
    const { schemaId: idKeyword, uriResolver } = ajv.opts;
    const resolve = (base: string, reference: string): string => uriResolver.resolve(base, reference);
    const distinct = isObject(body) ? withDistinctIds(body, { idKeyword, resolve }) : body;
    return { ajv, validate: ajv.compile(distinct) };
  });
}

const withMetaSchema: Partial<Record<Draft, Ajv>> = {};

/** Throws if a schema breaks its draft's meta-schema. `describe` says how, as a clause. */
export function checkWithMetaSchema(schema: JsonSchema, describe: (error: ErrorObject) => string): void {
  inItsDraft(schema, (draft, body) => {
    const ajv = (withMetaSchema[draft] ??= ajvFor(draft, { code: { optimize: false } }));
    if (ajv.validateSchema(body) !== true) throw new Error(describe(ajv.errors![0]!));
  });
}

/** A schema that names no draft is 2020-12 if it can be. */
function inItsDraft<T>(schema: JsonSchema, use: (draft: Draft, body: JsonSchema) => T): T {
  try {
    if (typeof schema === 'boolean') return use('2020-12', schema);
    if (!isObject(schema)) throw new Error(`it is ${show(schema)}`);
    const { $schema: dialect = '', $async: _, ...body } = schema;
    const draft = draftNamed(dialect);
    if (draft) return use(draft, body);
    try {
      return use('2020-12', body);
    } catch {
      return use('draft-07', body);
    }
  } catch (cause) {
    const message = `expected a JSON Schema (draft-04 to 2020-12), but ${messageOf(cause)}.`;
    throw new ParleyError('INVALID_SCHEMA', message, {}, { cause });
  }
}

/** Tools write the address with `http` or `https`, with or without `#`, or with no draft for "the latest". */
function draftNamed(dialect: unknown): Draft | undefined {
  if (typeof dialect === 'string') {
    if (/^$|^https?:\/\/json-schema\.org\/schema#?$/.test(dialect)) return undefined;
    if (/^https:\/\/spec\.openapis\.org\/oas\/3\.[1-9]\/dialect\//.test(dialect)) return '2020-12';
    const draft = drafts.findLast((each) => dialect.includes(each));
    if (draft) return draft;
  }
  throw new Error(`its $schema is ${show(dialect)}`);
}

function ajvFor(draft: Draft, options: Options): Ajv {
  const { default: Validator } = require(modules[draft]) as { default: typeof Ajv };
  const ajv = new Validator({
    verbose: true,
    strict: false,
    logger: false,
    validateSchema: false,
    ownProperties: true,
    ...options,
  });
  (require('ajv-formats') as (ajv: Ajv) => void)(ajv);
  return ajv.removeKeyword('multipleOf').addKeyword({
    keyword: 'multipleOf',
    type: 'number',
    schemaType: 'number',
    validate: (step: number, value: number) => isMultipleOf(value, step),
    errors: false,
    error: { message: ({ schema }) => `must be multiple of ${String(schema)}` },
  });
}
