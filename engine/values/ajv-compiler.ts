import { createRequire } from 'node:module';
import type { Ajv, ErrorObject, Options, ValidateFunction } from 'ajv';
import { messageOf, ParleyError } from './errors.ts';
import { isObject, type JsonSchema } from './json.ts';
import { show } from './wording.ts';

const require = createRequire(import.meta.url);

type Draft = 'draft-07' | '2020-12';

/** With `source`, ajv keeps the validator's code, so that the build can write it to a file. */
export function compileWithAjv(
  schema: JsonSchema,
  { source = false, allErrors = true } = {},
): { ajv: Ajv; validate: ValidateFunction } {
  return inItsDraft(schema, (draft, body) => {
    // An instance for each schema, so that two schemas may share an `$id`, and none is kept for ever.
    // Optimizing would double the time to compile, and V8 removes the same dead code anyway.
    const ajv = ajvFor(draft, { allErrors, meta: false, code: { optimize: source, source, lines: source } });
    return { ajv, validate: ajv.compile(body) };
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
    if (typeof dialect !== 'string' || !/^$|draft-07|2020-12/.test(dialect)) {
      throw new Error(`its $schema is ${show(dialect)}`);
    }
    if (dialect !== '') return use(dialect.includes('2020-12') ? '2020-12' : 'draft-07', body);
    try {
      return use('2020-12', body);
    } catch {
      return use('draft-07', body);
    }
  } catch (cause) {
    const message = `expected a JSON Schema (draft-07 or 2020-12), but ${messageOf(cause)}.`;
    throw new ParleyError('INVALID_SCHEMA', message, {}, { cause });
  }
}

function ajvFor(draft: Draft, options: Options): Ajv {
  const { default: Validator } = require(draft === '2020-12' ? 'ajv/dist/2020.js' : 'ajv') as {
    default: typeof Ajv;
  };
  const ajv = new Validator({
    verbose: true,
    strict: false,
    logger: false,
    validateSchema: false,
    ownProperties: true,
    // Or 0.07 would be no multiple of 0.01.
    multipleOfPrecision: 9,
    ...options,
  });
  (require('ajv-formats') as (ajv: Ajv) => void)(ajv);
  return ajv;
}
