// Whether a run's data fits a schema that is meant for a part of it: the input, or one step's output.

import { shapeOf } from '../../values/form-schema.ts';
import type { JsonObject, JsonSchema } from '../../values/json.ts';
import { schemaProblems } from '../../values/schema.ts';
import { requireCode } from '../../values/standard-schema.ts';

/**
 * What the schema finds wrong with its part of the data: the names that it declares, and those of `given`, which is
 * the value that it first met. The rest of the data came from elsewhere, and is not held against it.
 */
export function misfits(schema: JsonSchema | undefined, data: JsonObject, given: JsonObject): string[] {
  if (schema === undefined || schemaProblems(schema, data).length === 0) return [];
  const names = new Set([...shapeOf(schema, schema).members.map(({ key }) => key), ...Object.keys(given)]);
  return schemaProblems(schema, Object.fromEntries(Object.entries(data).filter(([name]) => names.has(name))));
}

/** What a change makes wrong. A step may have written another kind of value under an input's name, which is no fault. */
export function newMisfits(schema: JsonSchema | undefined, before: JsonObject, after: JsonObject): string[] {
  requireCode(schema, 'the data');
  const known = new Set(misfits(schema, before, {}));
  return misfits(schema, after, {}).filter((problem) => !known.has(problem));
}
