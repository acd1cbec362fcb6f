import { expect, test } from 'vitest';
import { evaluateFeel, feelHolds } from '../../engine/model/feel/feel.ts';
import { functionTables } from '../../engine/model/feel/functions.ts';
import type { Signature } from '../../engine/model/feel/signature.ts';
import { code, expectPage, table } from './page.ts';

type Example = [expression: string, result: string, why: string];

const data = { amount: 120, note: null, due: '2030-02-01' };
const conditions: Example[] = [
  ['amount > 100', 'true', ''],
  ['status = "ok"', 'missing', 'There is no `status`.'],
  ['status != "ok"', 'missing', ''],
  ['status != null and status = "ok"', 'false', 'It tests for absence.'],
  ['is defined(status)', 'false', 'It is true only for a value that is there and is not null.'],
  ['get or else(status, "ok") = "ok"', 'true', ''],
  ['amount > 100 or status = "ok"', 'true', 'The missing part cannot change the result.'],
  ['note = "urgent"', 'false', 'Null equals only null.'],
  ['note > 1', 'missing', 'Null has no order.'],
  ['amount = "120"', 'error', 'The types differ.'],
  ['amount', 'error', 'It is not true or false.'],
  ['due > today()', 'error', 'JSON has no dates, so `due` is text.'],
  ['date(due) > date("2030-01-01")', 'true', ''],
  ['0.1 + 0.2 = 0.3', 'true', 'Fractions are decimal, to 15 digits.'],
];
const values: Example[] = [
  ['@"2030-05-10" + @"PT36H"', '2030-05-11', 'A date stays a date.'],
  [
    '@"2030-03-30T12:00:00@Europe/Berlin" + @"P1D"',
    '2030-03-31T13:00:00+02:00',
    'A day is 24 hours, even where the clocks change.',
  ],
  ['@"2030-05-10T12:00:00" = @"2030-05-10T12:00:00Z"', 'true', 'In a comparison, no zone means UTC.'],
  [
    '@"2030-05-10T12:00:00" - @"2030-05-10T09:00:00Z"',
    'error',
    'In a subtraction, both have a zone or neither has.',
  ],
  ['@"12:00:00.0001" = @"12:00:00"', 'true', 'Times are compared to the millisecond.'],
  ['@"12:00:00@Europe/Berlin" < @"12:00:00Z"', 'error', 'The offset depends on the day.'],
  ['date("2030-05-10T12:00:00")', 'error', 'Write `date(date and time(…))`.'],
  ['duration("P1M2D")', 'error', 'A duration has months or days, not both.'],
  ['substring("abc", 2, 9)', 'bc', 'A length may reach past the end.'],
  ['substring("abc", 9)', 'error', 'A position may not.'],
  ['number("9007199254740993")', 'error', 'Whole numbers are exact only up to 2⁵³.'],
  [
    'matches("Ab", "^a(?=b)", "i")',
    'true',
    "Patterns are JavaScript's, with the flags `s`, `m`, `i` and `x`.",
  ],
  ['{ "content-type": 1 }.`content-type`', '1', 'Any name can be written in backticks.'],
];

test.for(conditions)('the condition %s is %s', ([text, result]) => {
  const attempt = (unset: 'error' | 'false') => {
    try {
      return String(feelHolds(text, data, 0, unset));
    } catch {
      return undefined;
    }
  };
  expect(attempt('error') ?? (attempt('false') ? 'missing' : 'error')).toBe(result);
});

test.for(values)('%s gives %s', ([text, result]) => {
  const evaluate = () => evaluateFeel(text, {}, 0);
  if (result === 'error') expect(evaluate).toThrow('to give a value');
  else expect(JSON.stringify(evaluate()).replaceAll('"', '')).toBe(result);
});

function written(name: string, { parameters }: Signature) {
  const marked = parameters.map(([each, read]) => {
    if (read.isRest) return `${each}…`;
    return read(undefined) === undefined ? each : `${each}?`;
  });
  return code(`${name}(${marked.join(', ')})`);
}

const examples = (rows: Example[]) =>
  table(
    ['expression', 'result', 'why'],
    rows.map(([text, ...rest]) => [code(text), ...rest]),
  );

test('the page of FEEL has every function, and the examples above', async () => {
  await expectPage('feel', 'the tables of functions in engine/model/feel, and test/manual/feel.test.ts', [
    '# FEEL',
    '[Conditions](../guides/conditions.md), mappings and decision tables are written in the FEEL of DMN 1.5.',
    '## Conditions',
    `These are evaluated on the data ${code(JSON.stringify(data))}.`,
    examples(conditions),
    '## Values',
    examples(values),
    '## Functions',
    '`?` marks a parameter that may be left out, and `…` one that takes several arguments. `is defined(value)`, `get or else(value, default)` and `fromAi(value)` are there too, and accept data that is missing. `uuid` and `random number` are not, since a replay could not give their values again.',
    ...Object.entries(functionTables).flatMap(([heading, functions]) => [
      `### ${heading}`,
      Object.entries(functions)
        .filter(([name]) => name !== '@')
        .toSorted(([one], [other]) => one.localeCompare(other, 'en'))
        .map(
          ([name, signatures]) =>
            `- ${[...new Set([signatures].flat().map((each) => written(name, each)))].join(', ')}`,
        )
        .join('\n'),
    ]),
  ]);
});
