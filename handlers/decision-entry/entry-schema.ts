import { ParleyError, type Json, type JsonObject } from '../../engine/index.ts';
import { hasCode } from '../../engine/values/has-code.ts';
import { isList, isObject, own } from '../../engine/values/json.ts';
import { readJson } from '../../engine/values/read-file.ts';
import { schemaProblems } from '../../engine/values/schema.ts';
import { listOf } from '../../engine/values/wording.ts';
import { commonStandIn } from '../../schemas/common.ts';
import { decisionEntry, type EntryField } from '../../schemas/decision-entry.ts';

/** The entry's schema as one document, with a common schema inside it at the address that it refers to. */
export function entrySchema(common: JsonObject = commonStandIn): JsonObject {
  const { $schema: _, $id: given, ...definitions } = common;
  const isAddress = typeof given === 'string' && URL.canParse('common.schema.json', given);
  const $id = new URL('common.schema.json', isAddress ? given : 'https://parley.invalid/');
  return {
    ...decisionEntry,
    $id: new URL('decision.schema.json', $id).href,
    $defs: { common: { ...definitions, $id: $id.href } },
  };
}

export async function readCommonSchema(file: string): Promise<JsonObject> {
  const common = await readJson(file).catch((thrown: unknown) => {
    if (!hasCode(thrown, 'INVALID_INPUT')) throw thrown;
    // A syntax error quotes the file, and the path may have led to one that does not belong in a journal.
    const place = [file, thrown.details.line].filter(Boolean).join(':');
    throw new ParleyError(
      'INVALID_SCHEMA',
      `${place}: expected a JSON Schema, but it is not JSON.`,
      thrown.details,
    );
  });
  const definitions = isObject(common) && isObject(common.$defs) ? common.$defs : {};
  const missing = Object.keys(commonStandIn.$defs).filter((name) => own(definitions, name) === undefined);
  try {
    if (missing.length > 0) throw new Error(`expected its $defs to have ${listOf(missing, 'and')}.`);
    schemaProblems(entrySchema(common as JsonObject), null);
  } catch (cause) {
    throw new ParleyError('INVALID_SCHEMA', `${file}: ${(cause as Error).message}`, { file }, { cause });
  }
  return common as JsonObject;
}

const deepestReference = 4;

/** A field's schema with what it refers to written out, for a question. What lies deeper may be anything. */
export function fieldSchema(field: EntryField, common: JsonObject = commonStandIn): JsonObject {
  const definitions = common.$defs as JsonObject;
  const expand = (schema: Json | undefined, depth: number): Json | undefined => {
    if (isList(schema)) return schema.map((item) => expand(item, depth)!);
    if (!isObject(schema)) return schema;
    const { $ref, ...rest } = schema;
    const name = typeof $ref === 'string' ? /#\/\$defs\/([^/]+)$/.exec($ref)?.[1] : undefined;
    const target = name && depth < deepestReference ? expand(own(definitions, name), depth + 1) : undefined;
    const fields = Object.entries(rest).map(([key, value]) => [key, expand(value, depth)] as const);
    return { ...(isObject(target) && target), ...Object.fromEntries(fields) };
  };
  return expand(decisionEntry.properties[field], 0) as JsonObject;
}
