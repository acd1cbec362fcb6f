import { ParleyError } from './errors.ts';
import { isObject } from './json.ts';
import { isStandardSchema } from './standard-schema.ts';
import { listOf } from './wording.ts';

/** Those of draft-04 to 2020-12, apart from the ones that begin with `$`. */
const keywords = new Set(
  `additionalItems additionalProperties allOf anyOf const contains contentEncoding contentMediaType contentSchema
  default definitions dependencies dependentRequired dependentSchemas deprecated description else enum examples
  exclusiveMaximum exclusiveMinimum format id if items maxContains maximum maxItems maxLength maxProperties
  minContains minimum minItems minLength minProperties multipleOf not oneOf pattern patternProperties prefixItems
  properties propertyNames readOnly required then title type unevaluatedItems unevaluatedProperties uniqueItems
  writeOnly`.split(/\s+/),
);

const validatorMethods = ['validate', 'parse', 'safeParse', 'decode'];

/** Refuses what is no JSON Schema, although ajv would take it for one that lets everything through. */
export function checkSchemaKind(schema: unknown): void {
  const found = impostorIn(schema);
  if (found)
    throw new ParleyError(
      'INVALID_SCHEMA',
      `expected a JSON Schema or a Standard Schema, but found ${found}`,
    );
}

function impostorIn(schema: unknown): string | undefined {
  if (typeof schema === 'function') return 'a function. Call it, if it makes the schema.';
  if (!isObject(schema)) return undefined;
  const method = validatorMethods.find((name) => typeof schema[name] === 'function');
  if (method) return `an object with a method "${method}" and no "~standard". Convert it to JSON Schema.`;
  const inner = keyOfStandardSchema(schema);
  if (inner !== undefined)
    return `a plain object with a Standard Schema under "${inner}". Write all of it in that library, as with z.object({ … }).`;
  const keys = Object.keys(schema);
  if (keys.length === 0 || keys.some((key) => keywords.has(key) || /^(\$|x-)/.test(key))) return undefined;
  return `an object with no keyword of JSON Schema, only ${listOf(keys, 'and')}. Fields go under "properties".`;
}

function keyOfStandardSchema(schema: object): string | undefined {
  const parts = new Set([schema]);
  for (const part of parts) {
    for (const [key, inner] of Object.entries(part)) {
      if (isStandardSchema(inner)) return key;
      if (typeof inner === 'object' && inner !== null) parts.add(inner);
    }
  }
  return undefined;
}
