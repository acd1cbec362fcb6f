// What Camunda 8 adds to FEEL. `uuid` and `random number` are left out, as a replay could not give their values again.
// `is defined`, `get or else` and `fromAi` take data that is missing, so they are in the interpreter.

import { FeelDate } from 'feelin';
import { own } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import { Fault } from './fault.ts';
import { duplicates } from './list-functions.ts';
import { patternOf } from './patterns.ts';
import {
  aBoolean,
  aContext,
  aList,
  aListOf,
  anInteger,
  anything,
  aString,
  nullable,
  signature,
  type Functions,
} from './signature.ts';
import { joinedText, ofString } from './string-functions.ts';
import { aDateTime, aDay, aDuration } from './temporal-functions.ts';
import { ifValid } from './temporal-text.ts';
import { instantOf, inZone } from './temporal.ts';
import { isContext, type Value } from './values.ts';

const base64 = /^[A-Za-z\d+/]*={0,2}$/;

function entryAt(holder: Value, key: string): Value {
  return isContext(holder) ? (own(holder, key) ?? null) : null;
}

function partition(list: readonly Value[], size: number): Value[] {
  return Array.from({ length: Math.ceil(list.length / size) }, (_, at) =>
    list.slice(at * size, (at + 1) * size),
  );
}

export const camundaFunctions: Functions = {
  assert: signature(
    { value: anything, condition: aBoolean, cause: nullable(aString) },
    ({ value, condition, cause }) => {
      if (condition) return value;
      throw new Fault('wrong', `an assertion fails${cause === null ? '' : ` with ${show(cause)}`}`);
    },
  ),
  'get value': signature({ context: aContext, keys: aListOf(aString) }, ({ context, keys }) =>
    keys.length === 0 ? null : keys.reduce(entryAt, context),
  ),

  'is empty': signature({ list: aList }, ({ list }) => list.length === 0),
  'duplicate values': signature({ list: aList }, ({ list }) => duplicates(list)),
  partition: signature({ list: aList, size: anInteger }, ({ list, size }) =>
    size > 0 ? partition(list, size) : undefined,
  ),

  trim: ofString((string) => string.trim()),
  'is blank': ofString((string) => string.trim() === ''),
  extract: signature({ string: aString, pattern: aString }, ({ string, pattern }) => {
    const found = patternOf(pattern, null);
    return found && (string.match(found) ?? []);
  }),
  'string join': signature(
    { list: aListOf(nullable(aString)), delimiter: aString, prefix: aString, suffix: aString },
    ({ list, delimiter, prefix, suffix }) => prefix + joinedText(list, delimiter) + suffix,
  ),
  'to base64': signature({ value: aString }, ({ value }) => Buffer.from(value).toString('base64')),
  'from base64': signature({ value: aString }, ({ value }) =>
    base64.test(value) ? Buffer.from(value, 'base64').toString() : undefined,
  ),

  'date and time': signature({ date: aDateTime, timezone: aString }, ({ date, timezone }) => {
    // Camunda takes a time with no zone to be in its server's.
    if (date.zone === null) return undefined;
    const zoned = ifValid(() => instantOf(date).toZonedDateTimeISO(timezone === 'Z' ? 'UTC' : timezone));
    return zoned && inZone(zoned, zoned.timeZoneId);
  }),
  'last day of month': signature(
    { date: aDay },
    ({ date }) => new FeelDate(date.with({ day: date.daysInMonth })),
  ),
  cycle: [
    signature({ interval: aDuration }, ({ interval }) => `R/${interval.iso}`),
    signature({ repetitions: nullable(anInteger), interval: aDuration }, ({ repetitions, interval }) =>
      repetitions !== null && repetitions < -1 ? undefined : `R${repetitions ?? ''}/${interval.iso}`,
    ),
  ],
};
