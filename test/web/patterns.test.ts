import { expect, test } from 'vitest';
import { ask, site } from './site.ts';

const asItIs = (pattern: string) =>
  [
    pattern,
    `This is not written in the expected way. It has to match the regular expression ${pattern}`,
  ] as const;

const messages = [
  ['^[0-9]{5}$', 'Enter 5 digits.'],
  ['^INC-\\d+$', 'Enter "INC-", then 1 or more digits.'],
  ['^[A-Z]\\d{2,4}$', 'Enter 1 capital letter (A–Z), then 2 to 4 digits.'],
  ['^\\+?[\\d ]{6,}$', 'Enter up to 1 "+", then 6 or more digits or " ".'],
  ['^v\\.[a-zA-Z_-]*$', 'Enter "v.", then any number of letters (A–Z), "_" or "-".'],
  ...['^(a|b)$', '^a|b$', '\\d{5}', '^[^!]+$', '^[a-f]+$', '^\\w+$', '^a.$', '^a\\$'].map(asItIs),
] as const;

test('a simple pattern is told in words, and any other as it is', async () => {
  const { parley, api } = await site();
  const fields = <Value>(of: (pattern: string) => Value) =>
    Object.fromEntries(messages.map(([pattern], index) => [`field${index}`, of(pattern)]));
  const schema = { type: 'object', properties: fields((pattern) => ({ type: 'string', pattern })) };
  const { id, open } = await ask(parley, { options: undefined, recommend: undefined, schema });
  const { body } = await api(`/runs/${id}/check`, { request: open[0]!.id, data: fields(() => '!') });
  expect(body.problems).toEqual(messages.map(([, text], index) => ({ path: [`field${index}`], text })));
});
