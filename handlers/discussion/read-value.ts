import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../../engine/index.ts';
import { shapeOf, type FieldPick } from '../../engine/values/form-schema.ts';
import type { JsonSchema } from '../../engine/values/json.ts';
import { foldName } from '../../engine/values/wording.ts';
import {
  hasValue,
  likely,
  mapReading,
  none,
  plain,
  readDate,
  readFreeText,
  readNumber,
  readOption,
  type Reading,
} from '../reader/index.ts';
import { conforms } from './answers.ts';
import type { Shown } from './data.ts';

/** A reply in words to a question with a schema. What it gives has to conform. */
export function readValue(data: Shown, schema: JsonSchema): Reading<Json> {
  const reading = typedValue(data, schema);
  return !hasValue(reading) || conforms(schema, reading.value) ? reading : none('unread');
}

/** The same, before it is held to the schema. */
export function typedValue(data: Shown, schema: JsonSchema): Reading<Json> {
  const { type, members } = shapeOf(schema, schema);
  const [only, other] = members;
  if (type !== 'object' || only === undefined || other) return readSingle(data, schema, schema);
  const field = readSingle(data, schema, only.part);
  if (!hasValue(field)) return field;
  // The person was asked for a form and has not named its one field, so the value has to come a second time.
  const value = { [only.key]: field.value };
  return field.kind === 'plain' && isDeepStrictEqual(value, data.suggested?.answer)
    ? plain(value)
    : likely(value);
}

function readSingle(data: Shown, root: JsonSchema, part: unknown): Reading<Json> {
  const { question, reply } = data;
  const text = reply.text ?? '';
  const { type, picks, schema } = shapeOf(root, part);
  if (picks && !picks.every(({ value, label }) => typeof value === 'number' && label === String(value))) {
    return readPick(data, picks);
  }
  if (picks || type === 'integer' || type === 'number') return readNumber(text, question);
  if (schema.format === 'date') return readDate(text, question, reply.at);
  const words = readFreeText(text, question);
  return type === 'string' || !hasValue(words) ? words : none('unread');
}

function readPick({ question, reply, advice, recommend }: Shown, picks: readonly FieldPick[]): Reading<Json> {
  const text = reply.text ?? '';
  const names = picks.map(({ value, label }) => [
    label,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  const exact = picks.find(({ value }) => value === text.trim());
  const named = picks.filter((_, index) => names[index]!.some((name) => foldName(name) === foldName(text)));
  if (exact ?? named.length === 1) return plain((exact ?? named[0]!).value);
  const recommended = advice ? picks.findIndex(({ value }) => value === recommend?.option) : -1;
  const offer = {
    question,
    names,
    isNumbered: false,
    recommended: recommended < 0 ? undefined : recommended,
  };
  return mapReading(readOption(text, offer), (index) => picks[index]!.value);
}
