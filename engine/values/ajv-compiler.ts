import { createRequire } from 'node:module';
import type { Ajv, ValidateFunction } from 'ajv';
import { messageOf, ParleyError } from '../errors.ts';
import { isObject, type JsonSchema } from './json.ts';
import { show } from './wording.ts';

const require = createRequire(import.meta.url);

/** With `source`, ajv keeps the validator's code, so that the build can write it to a file. */
export function compileWithAjv(
  schema: JsonSchema,
  { source = false } = {},
): { ajv: Ajv; validate: ValidateFunction } {
  try {
    if (typeof schema !== 'boolean' && !isObject(schema)) throw new Error(`it is ${show(schema)}`);
    const {
      $schema: dialect = '',
      $async: _,
      ...rest
    } = schema === true || schema === false ? {} : (schema as Record<string, unknown>);
    if (typeof dialect !== 'string' || !/^$|draft-07|2020-12/.test(dialect)) {
      throw new Error(`its $schema is ${show(dialect)}`);
    }
    const isModern =
      dialect === '' ? !JSON.stringify(rest).includes('"items":[') : dialect.includes('2020-12');
    // An instance for each schema, so that two schemas may share an `$id`, and none is kept for ever.
    const { default: Validator } = require(isModern ? 'ajv/dist/2020.js' : 'ajv') as { default: typeof Ajv };
    const ajv = new Validator({
      allErrors: true,
      verbose: true,
      strict: false,
      logger: false,
      meta: false,
      validateSchema: false,
      ownProperties: true,
      // Optimizing would double the time to compile, and V8 removes the same dead code anyway.
      code: { optimize: source, source, lines: source },
    });
    (require('ajv-formats') as (ajv: Ajv) => void)(ajv);
    return { ajv, validate: ajv.compile(typeof schema === 'boolean' ? schema : rest) };
  } catch (cause) {
    const message = `expected a JSON Schema (draft-07 or 2020-12), but ${messageOf(cause)}.`;
    throw new ParleyError('INVALID_SCHEMA', message, {}, { cause });
  }
}
