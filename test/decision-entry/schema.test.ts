import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectAgreement, mostly } from '../support/schema-agreement.ts';
import { needShared } from '../support/shared.ts';
import { examples, ourValidator, specValidator } from './drafts.ts';

const required = mostly(['', 'a'], [undefined, 1]);
const optional = mostly([undefined, '', 'a'], [1, null]);
const list = mostly([undefined, [], ['a']], ['a', [1]]);
const instruments =
  'statute order tariff franchise rate-schedule agreement regulation settlement executive-order none';
const each = (fields: string, values: unknown) =>
  Object.fromEntries(fields.split(' ').map((field) => [field, values]));

test("the entry's schema accepts and rejects what the specification's does", (context) => {
  needShared(context);
  expectAgreement(ourValidator(), specValidator(), {
    type: mostly(['decision'], [undefined, 'dataset']),
    ...each('id title date body what_was_decided what_it_enabled who_paid citation', required),
    ...each('status date_start date_end absence primary_text_url geography reading', optional),
    ...each('open_items related', list),
    instrument: mostly([undefined, ...instruments.split(' ')], ['Order', 'memo']),
    primary_text_read: mostly([undefined, true, false], ['true']),
    eras: mostly([[], ['a']], [undefined, 'a', [1]]),
    tier: mostly(['a', 1], [undefined, true]),
    sources: mostly([['a'], [{}]], [undefined, [], [1], 'a']),
    more: mostly([undefined], [1]),
  });
});

test.for(readdirSync(`${examples}/entries`))(
  'the example %s conforms, and is marked as invented',
  (name, context) => {
    const example = JSON.parse(readFileSync(`${examples}/entries/${name}`, 'utf8'));
    expect(example.title).toMatch(/^Invented: /);
    needShared(context);
    expect(specValidator()(example)).toBe(true);
  },
);
