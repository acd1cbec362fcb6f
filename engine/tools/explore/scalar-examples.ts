import type { FieldShape } from '../../values/form-schema.ts';
import { own, type JsonObject } from '../../values/json.ts';
import { patternExamples } from './pattern-examples.ts';

const address = 'https://example.org/';

const byFormat: Readonly<Record<string, string>> = {
  uri: address,
  url: address,
  'uri-reference': address,
  'uri-template': address,
  email: 'someone@example.org',
  hostname: 'example.org',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  date: '2030-01-01',
  'date-time': '2030-01-01T00:00:00Z',
  'iso-date-time': '2030-01-01T00:00:00Z',
  time: '00:00:00Z',
  'iso-time': '00:00:00Z',
  duration: 'PT1H',
  uuid: '00000000-0000-4000-8000-000000000000',
  'json-pointer': '/example',
  'json-pointer-uri-fragment': '#/example',
  'relative-json-pointer': '0/example',
  byte: 'ZXhhbXBsZQ==',
};

export function numberIn(schema: JsonObject, keyword: string): number | undefined {
  return typeof schema[keyword] === 'number' ? schema[keyword] : undefined;
}

/** Best first. Not all of them need conform. */
export function textsFor({ schema, parts }: FieldShape): string[] {
  const [least = 0, most] = [numberIn(schema, 'minLength'), numberIn(schema, 'maxLength')];
  const sized = (text: string): string => text.padEnd(Math.min(least, 1000), 'x').slice(0, most);
  const patterns = parts.flatMap(({ pattern }) => (typeof pattern === 'string' ? [pattern] : []));
  const matches = patterns.map((pattern) => patternExamples(pattern, least || 1).toReversed());
  const joined =
    matches.length > 1
      ? [matches, matches.toReversed()].map((all) => all.map(([, text]) => text).join(''))
      : [];
  return [
    own(byFormat, schema.format as string) ?? sized('example'),
    ...[...matches.flat(), ...joined].flatMap((text) => [text, sized(text)]),
    // Each kind of character, for a pattern that looks ahead for them.
    sized('Example-1!'),
  ];
}

/** The least and the greatest that its bounds allow, and then some others. */
export function numbersFor({ schema }: FieldShape, isWhole: boolean): { ends: number[]; others: number[] } {
  const bound = (inclusive: string, exclusive: string, sign: number): { at: number; isOpen: boolean } => {
    const [closed, open] = [inclusive, exclusive].map(
      (keyword) => sign * (numberIn(schema, keyword) ?? -sign * Infinity),
    );
    // In draft-04 the exclusive keyword is a flag on the other.
    return { at: Math.max(closed!, open!), isOpen: open! >= closed! || schema[exclusive] === true };
  };
  // The upper bound is mirrored, so that both are lower bounds.
  const [low, high] = [bound('minimum', 'exclusiveMinimum', 1), bound('maximum', 'exclusiveMaximum', -1)];
  const factor = numberIn(schema, 'multipleOf');
  const step = isWhole ? wholeMultiple(factor ?? 1) : factor;
  const first = ({ at, isOpen }: typeof low): number => {
    if (step === undefined) return isOpen ? at + Math.min(1, (-high.at - low.at) / 2) : at;
    const count = rounded(at / step);
    return rounded(step * (isOpen ? Math.floor(count) + 1 : Math.ceil(count)));
  };
  const unit = step ?? 1;
  const ends = [first(low) + 0, 0 - first(high)].filter(Number.isFinite);
  if (ends.length === 0) ends.push(unit);
  return { ends, others: [1, 2, 3, -1, -2].map((count) => rounded(ends[0]! + count * unit)) };
}

function wholeMultiple(factor: number): number {
  for (let count = 1; count <= 1000; count++)
    if (Number.isInteger(rounded(factor * count))) return rounded(factor * count);
  return factor;
}

/** Without the error that binary fractions leave, as in 3 × 0.1. */
function rounded(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}
