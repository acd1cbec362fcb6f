import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectAgreement, mostly } from '../support/schema-agreement.ts';
import { needShared, shared } from '../support/shared.ts';
import {
  both,
  discuss,
  harness,
  id,
  ourSchema,
  parleyFor,
  person,
  pick,
  repositories,
  specSchema,
  validatorOf,
} from './discuss.ts';

const party = mostly(
  [person, { kind: 'agent', id: 'a' }],
  [undefined, {}, { kind: 'bot' }, { ...person, id: 1 }, { ...person, x: 1 }],
);
const repositoryList = mostly(
  [undefined, [], repositories, [{ url: '', role: 'read-from', note: '' }]],
  [
    'a',
    [{ url: 'a' }],
    [{ role: 'read-from' }],
    [{ url: 'a', role: 'both' }],
    [{ ...repositories[0], x: 1 }],
    [{ ...repositories[0], note: 1 }],
  ],
);

test("the harness record's schema accepts and rejects what the specification's does", (context) => {
  needShared(context);
  const at = mostly(
    [undefined, '2030-01-01T00:00:00Z', '2028-02-29T23:59:59.123456Z'],
    [
      '2030-02-29T00:00:00Z',
      '2030-01-01T00:00:00+01:00',
      '2030-01-01t00:00:00z',
      '2030-01-01 00:00:00Z',
      '2030-06-30T23:59:60Z',
      '2030-01-01T24:00:00Z',
      '2030-01-01',
      1,
    ],
  );
  const entry = fc.record({
    asked: mostly(['?', ''], [undefined, 1]),
    answered: mostly([undefined, ''], [null]),
    at,
    by: mostly([undefined], [person]),
  });
  expectAgreement(ourSchema('harness-record'), specSchema(), {
    outcome: mostly(['settled', 'unsettled'], [undefined, 'open']),
    harness: mostly([undefined, 'bootstrap', ''], [1, null]),
    repositories: repositoryList,
    determinedBy: mostly([undefined, 'asked', 'assumed'], ['guessed']),
    assumption: mostly([undefined, 'README', ''], [1]),
    answeredBy: party,
    exchange: fc.oneof(
      { weight: 14, arbitrary: fc.array(entry, { minLength: 1, maxLength: 2 }) },
      fc.constantFrom([], undefined, {}),
    ),
    stillOpen: mostly(
      [undefined, [], ['harness', 'repositories'], ['harness', 'harness']],
      [['answer'], ['role'], 'harness'],
    ),
    answer: mostly([undefined], ['a']),
  });
});

test('on the upstream fields, the input schema accepts and rejects what the upstream one does', (context) => {
  needShared(context);
  expectAgreement(
    ourSchema('discussion-input'),
    validatorOf(shared('upstream/bootstrap/discussion.input.schema.json')),
    {
      open: mostly(
        [['harness'], ['repositories', 'harness', 'harness']],
        [undefined, [], ['answer'], 'harness'],
      ),
      askedOf: party,
      candidates: mostly([undefined, [], ['a', 'a', '']], [[1], 'a']),
      knownRepositories: repositoryList,
      context: mostly([undefined, ''], [1]),
      extra: mostly([undefined], [1]),
    },
  );
});

const aDefault = (option) => ({ default: { option, statedIn: 'README' } });

test.for([
  [{ askedOf: person }, /question: expected .* missing/],
  [{ question: 'Why?' }, /askedOf: expected an object/],
  [{ ...pick, question: ' \n' }, /question: expected some text/],
  [{ ...pick, optoins: [] }, /optoins: .*Did you mean "options"/],
  [{ ...pick, open: ['harness'] }, /question: expected either "question" or "open"/],
  [{ question: 'Which?', askedOf: person, candidates: ['a'] }, /candidates: expected "options"/],
  [{ ...harness, schema: {} }, /schema: expected none with "open"/],
  [{ ...harness, ...aDefault('bootstrap') }, /default: expected none while "harness" is open/],
  [{ ...both, ...aDefault('.') }, /default: expected none while "harness" is open/],
  [{ ...harness, open: ['repositories'], ...aDefault(' ') }, /default.option: expected the repository/],
  [
    { ...pick, ...aDefault('lit') },
    /default.option: expected "pg" or "lite", but found "lit". Did you mean "lite"/,
  ],
  [{ ...pick, default: { option: 'pg' } }, /default.statedIn: expected a string/],
  [{ ...pick, default: { option: 'pg', statedIn: ' ' } }, /default.statedIn: expected/],
  [{ ...pick, options: [], schema: { type: 'integer' }, ...aDefault('3') }, /default.option: .*conforms/],
  [{ ...harness, recommend: { option: 'dog' } }, /recommend.option: expected "bootstrap" or "cat-harness"/],
  [{ ...pick, options: [{ id: 'a' }, { id: 'A ' }] }, /options\[1\].id: .*id of options\[0\]/],
  [{ ...pick, options: [{ id: 'a', label: 'B' }, { id: 'b' }] }, /options\[0\].label: .*id of options\[1\]/],
  [{ ...pick, deadline: '2 hours' }, /deadline: expected an ISO 8601 duration/],
  [{ ...pick, schema: { type: 'integr' } }, /schema: expected a JSON Schema/],
  [{ ...pick, schema: 'integer' }, /schema: expected a JSON Schema/],
  [{ ...pick, undetermined: ['roles'] }, /undetermined\[0\]: .*Did you mean "role"/],
  [{ ...pick, decided: [{ outcome: 'settled' }] }, /decided\[0\].answeredBy: expected/],
  [{ ...pick, settled: { answer: 'pg' } }, /settled: there is no such field/],
])('bad input is refused by field: %j', async ([input, message]) => {
  const parley = await parleyFor();
  await expect(parley.start(id, { input })).rejects.toMatchObject({
    code: 'INVALID_INPUT',
    message: expect.stringMatching(message),
  });
});

test('blank and repeated candidates, which the upstream schema allows, are no options', async () => {
  const { asked } = await discuss({ ...harness, candidates: ['a', '', 'a', 'b'] });
  expect(asked[0].options).toEqual([{ id: 'a' }, { id: 'b' }]);
});
