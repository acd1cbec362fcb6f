// The code of the Standard Schemas that a run's JSON refers to; see values/standard-schema.ts.

import type { ProcessSchemas } from '../../api/bindings.ts';
import { BoundedMap, mapValues } from '../../values/collections.ts';
import type { ErrorCode } from '../../values/errors.ts';
import { isObject, own, toJson, type Json, type JsonSchema } from '../../values/json.ts';
import {
  asJsonSchema,
  attachCode,
  attachSameCode,
  isMarked,
  isStandardSchema,
} from '../../values/standard-schema.ts';

export function withJsonSchemas(schemas: ProcessSchemas): ProcessSchemas {
  const { input, outputs, records } = schemas;
  // The user's order of keys is kept, as a run names its schemas by the hash of their text.
  return {
    ...schemas,
    checkInput: schemas.checkInput?.bind(schemas),
    ...(input !== undefined && { input: asJsonSchema(input) }),
    ...(outputs && { outputs: mapValues(outputs, asJsonSchema) }),
    ...(records && { records: mapValues(records, asJsonSchema) }),
  };
}

/** As with a handler, a run gets the code that stands in the same place today. */
export function attachTodaysCode(stored: ProcessSchemas, today: ProcessSchemas | undefined): void {
  attachCode(stored.input, today?.input);
  for (const group of ['outputs', 'records'] as const) {
    for (const [id, schema] of Object.entries(stored[group] ?? {}))
      attachCode(schema, own(today?.[group], id));
  }
}

export function schemasOf({ input, outputs = {}, records = {} }: ProcessSchemas): (JsonSchema | undefined)[] {
  return [input, ...Object.values(outputs), ...Object.values(records)];
}

/** As `toJson`, except that the field `schema`, which the discussion has, may be a Standard Schema. */
export function inputAsJson(input: unknown, what: string, code: ErrorCode): Json {
  const given = answerSchemaIn(input);
  if (!isStandardSchema(given)) return toJson(input, what, code);
  const schema = asJsonSchema(given);
  const copy = toJson({ ...(input as object), schema }, what, code);
  attachCode(answerSchemaIn(copy), schema);
  return copy;
}

export function answerSchemaIn(input: unknown): unknown {
  return isObject(input) ? input.schema : undefined;
}

const mostRemembered = 10_000;

/** The schemas that came in code while runs were under way. No other program has them. */
export class GivenSchemas {
  readonly #byPlace = new BoundedMap<string, object>(mostRemembered);

  /** `place` is the id of a question, or the path of the process instance whose input has the schema. */
  remember(run: string, place: string, schema: unknown): void {
    if (isMarked(schema)) this.#byPlace.set(`${run}/${place}`, schema);
  }

  /** Gives a copy the code of the same schema, from the first of these places that has it. */
  attach(run: string, places: readonly string[], copy: unknown): void {
    const known = places.map((place) => this.#byPlace.get(`${run}/${place}`));
    attachSameCode(copy, known);
  }
}
