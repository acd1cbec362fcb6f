import fc from 'fast-check';
import { expect, test } from 'vitest';
import { skimLine } from '../../handlers/next-action/skim-line.ts';

function soundTaskOf(line: string) {
  try {
    return JSON.parse(line).task_id;
  } catch {
    return undefined;
  }
}

const key = fc.constantFrom(
  '"task_id"',
  '"status"',
  '"fallback_status"',
  '"task\\u005fid"',
  '"role"',
  '"a"',
  '"b"',
  '""',
);
const value = fc.oneof(
  fc.json({ maxDepth: 3 }),
  fc.constantFrom('"b"', '"x"', '{"task_id": "c"}', '[1, [] ,{ }]'),
);
const lines = fc
  .array(
    fc.tuple(key, value).map((pair) => pair.join(': ')),
    { maxLength: 3 },
  )
  .map((members) => [...members, '"task_id":"a\\u00f6"', '"status" :"failed"'])
  .chain((members) => fc.shuffledSubarray(members, { minLength: members.length }))
  .map((members) => `{${members.join(', ')}}`);
const edits = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', '', ...'",:{}[]\\0.-e \t\r\0'.split('')));

test('a line that is skimmed is one that parsing would accept, about the same task', () => {
  const samples = fc
    .sample(fc.tuple(lines, edits), { seed: 6, numRuns: 10_000 })
    .flatMap(([line, [at, cut, added]]) => [
      line,
      line.slice(0, at % line.length) + added + line.slice((at % line.length) + cut),
    ]);
  const skimmed = samples.filter((line) => skimLine(line) !== undefined);
  expect(skimmed.filter((line) => skimLine(line) !== soundTaskOf(line))).toEqual([]);
  expect(Math.min(skimmed.length, samples.length - skimmed.length)).toBeGreaterThan(4000);
});
