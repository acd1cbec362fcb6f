import { describe, expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { both, discuss, harness, id, parleyFor, person, pick, repositories, withDefault } from './discuss.ts';

const at = '2030-01-01T00:00:00.000Z';

describe('with options', () => {
  const options = [
    { id: 'pg', label: 'Postgre SQL' },
    { id: 'café', label: "Don't store" },
    { id: '__proto__' },
  ];

  test.for([
    ['1', 'pg'],
    [' 2. ', 'café'],
    ['#3', '__proto__'],
    ['Option 1', 'pg'],
    ['２', 'café'],
    ['PG', 'pg'],
    ['"pg".', 'pg'],
    ['postgre   sql\r\n', 'pg'],
    ['CAFE\u0301', 'café'],
    ['don’t store', 'café'],
    ['__proto__', '__proto__'],
    [{ data: 'pg' }, 'pg'],
  ])('%j picks %s', async ([reply, answer]) => {
    expect((await discuss({ ...pick, options }, [reply])).record).toMatchObject({
      answer,
      determinedBy: 'asked',
    });
  });

  test.for([
    'not pg',
    'pg or café',
    'pg?',
    'p',
    '0',
    '4',
    '1.5',
    '1 2',
    '-1',
    'yes',
    ' ',
    'constructor',
    { text: 'pg', data: 'café' },
  ])('%j is unclear', async (reply) => {
    expect((await discuss({ ...pick, options }, [reply])).path.at(-1)).toBe('A_FollowUp');
  });

  test('a label that two options share picks neither', async () => {
    const twins = [
      { id: 'a', label: 'Same' },
      { id: 'b', label: 'same' },
    ];
    expect((await discuss({ ...pick, options: twins }, ['Same'])).path.at(-1)).toBe('A_FollowUp');
  });

  test('options that are numbers are not numbered, so a number means one thing', async () => {
    const { prompts, record } = await discuss({ ...pick, options: [{ id: '2' }, { id: '4' }] }, ['1', '2']);
    expect(prompts[0]).toContain('- 2\n- 4');
    expect(prompts).toHaveLength(2);
    expect(record.answer).toBe('2');
  });
});

test('with a schema, only conforming data settles, and the follow-up says what was wrong', async () => {
  const schema = { type: 'object', properties: { replicas: { type: 'integer' } }, required: ['replicas'] };
  const { asked, record } = await discuss({ question: 'How many?', askedOf: person, schema }, [
    { data: { replicas: 'three' } },
    { text: 'sorry', data: { replicas: 3 } },
  ]);
  expect(asked[0].form).toEqual(schema);
  expect(asked[1].prompt).toContain('replicas: expected a whole number, but found "three"');
  expect(record.answer).toEqual({ replicas: 3 });
  expect(record.exchange.map(({ answered }) => answered)).toEqual([
    '{"replicas":"three"}',
    'sorry\n{"replicas":3}',
  ]);
});

test.for([false, 0, null])('%j is an answer where the schema allows it', async (data) => {
  const schema = { type: ['boolean', 'number', 'null'] };
  const { record } = await discuss({ question: 'Well?', askedOf: person, schema }, [{ data }]);
  expect(record).toMatchObject({ outcome: 'settled', answer: data });
});

test('with neither, any text that is not blank settles, and the exchange keeps it as typed', async () => {
  const { record, prompts } = await discuss({ question: 'Its name?', askedOf: person }, [
    ' \u200b',
    ' ${name} ',
  ]);
  expect(record).toEqual({
    outcome: 'settled',
    answer: '${name}',
    determinedBy: 'asked',
    answeredBy: person,
    exchange: [
      { asked: prompts[0], answered: ' \u200b', at },
      { asked: prompts[1], answered: ' ${name} ', at },
    ],
  });
});

describe('the harness question', () => {
  const others = [{ url: 'elsewhere', role: 'written-to' }];

  test.for([
    [[{ text: 'cat-harness', data: { repositories: others } }], others],
    [[{ data: { harness: 'cat-harness', repositories: others } }], others],
    [[{ text: 'cat-harness', data: { confirmed: true, repositories: [] } }], repositories],
    [['2, confirm'], repositories],
    [['cat-harness', 'Yes.'], repositories],
    [['cat-harness', 'confirm'], repositories],
    [['cat-harness', '1'], repositories],
    [['confirm', 'cat-harness'], repositories],
    [['cat-harness, yes', 'looks good'], repositories],
    [['the second one please, confirm'], repositories],
    [['cat-harness', { data: { repositories: others } }], others],
    [['bootstrap', { text: 'cat-harness', data: { repositories: others } }], others],
  ])('is settled by %j', async ([replies, expected]) => {
    const { record } = await discuss(both, replies);
    expect(record).toMatchObject({ outcome: 'settled', harness: 'cat-harness', repositories: expected });
    expect(record.exchange).toHaveLength(replies.length);
  });

  test.for([
    'cat-harness',
    'yes, but not the second',
    'no',
    null,
    { declined: true },
    { data: { confirmed: false } },
    { data: { repositories: [repositories[0]] } },
    { text: 'confirm', data: { repositories: [{ url: 'elsewhere' }] } },
  ])('keeps the harness, and no repositories, after a pick and %j', async (second) => {
    const { record } = await discuss(both, ['cat-harness', second]);
    expect(record).toMatchObject({
      outcome: 'unsettled',
      harness: 'cat-harness',
      determinedBy: 'asked',
      stillOpen: ['repositories'],
    });
    expect(record).not.toHaveProperty('repositories');
  });

  test.for(['yes', 'do not confirm', { text: 'bootstrap', data: { harness: 'cat-harness' } }])(
    'is no further after %j',
    async (reply) => {
      expect((await discuss(both, [reply, null])).record.stillOpen).toEqual(['harness', 'repositories']);
    },
  );

  test('a known list with nothing written to cannot be confirmed', async () => {
    const input = { ...both, open: ['repositories'], knownRepositories: [repositories[0]] };
    const { asked, record } = await discuss(input, ['yes', 'confirm']);
    expect(asked[0].options).toBeUndefined();
    expect(record.stillOpen).toEqual(['repositories']);
  });

  test('with no candidates, the harness is whatever is named', async () => {
    const { record } = await discuss({ ...both, candidates: [] }, ['yes', 'owner/harness, confirm']);
    expect(record).toMatchObject({ harness: 'owner/harness', repositories });
  });

  test('the default for repositories is the one written to', async () => {
    const input = { ...both, open: ['repositories'], default: { option: '.', statedIn: 'README' } };
    expect((await discuss(input, [null])).record).toMatchObject({
      determinedBy: 'assumed',
      repositories: [repositories[0], { url: '.', role: 'written-to' }],
    });
  });

  test('an open precondition leaves its fields open', async () => {
    const { record } = await discuss({ ...harness, undetermined: ['process'] }, [null]);
    expect(record.stillOpen).toEqual(['harness']);
  });
});

test('a deadline that passes is silence: the default is assumed, and the person is told', async () => {
  const clock = manualClock();
  const parley = await parleyFor({ clock });
  const started = await parley.start(id, { input: { ...withDefault, deadline: 'PT2H' } });
  clock.advance(2 * 3_600_000);
  const [run] = await parley.tick();
  expect(run.output).toEqual({
    outcome: 'settled',
    id: 'database',
    answer: 'lite',
    determinedBy: 'assumed',
    assumption: '"lite" is the default stated in CONTRIBUTING.md',
    answeredBy: person,
    exchange: [{ asked: started.open[0].prompt, at: '2030-01-01T02:00:00.000Z' }],
  });
  expect((await parley.journal(run.id)).filter(({ type }) => type === 'notified')).toMatchObject([
    { text: expect.stringContaining('I went with "SQLite"') },
  ]);
});

test("somebody else's reply is journalled and refused, and does not use up the follow-up", async () => {
  const parley = await parleyFor();
  const run = await parley.start(id, { input: pick });
  await expect(parley.answer(run.id, 'pg', { by: { kind: 'agent' } })).rejects.toMatchObject({
    code: 'WRONG_ANSWERER',
  });
  expect((await parley.journal(run.id)).at(-1)).toMatchObject({ type: 'refused' });
  await parley.answer(run.id, 'either');
  const by = { kind: 'person', id: 'release-manager' };
  const { output } = await parley.answer(run.id, 'lite', { by });
  expect(output).toMatchObject({
    answer: 'lite',
    answeredBy: by,
    exchange: [{ answered: 'either' }, { answered: 'lite' }],
  });
});

describe('what is already decided', () => {
  const answeredBy = { kind: 'agent', id: 'planner' };
  const exchange = [{ asked: 'Earlier?', answered: 'the first', at: '2029-01-01T00:00:00Z' }];
  const earlier = {
    outcome: 'settled',
    id: 'database',
    answer: 'pg',
    determinedBy: 'asked',
    answeredBy,
    exchange,
  };
  const half = {
    outcome: 'unsettled',
    harness: 'bootstrap',
    stillOpen: ['repositories'],
    determinedBy: 'asked',
    answeredBy,
    exchange,
  };

  test('is not put to anybody, and takes the ordinary path', async () => {
    const fail = () => expect.unreachable();
    const replaced = { handlers: { A_PutQuestion: fail, A_Answer: fail }, judges: { GW_WhatCameBack: fail } };
    const { record, path, asked } = await discuss({ ...pick, decided: [earlier] }, [], replaced);
    expect(asked).toEqual([]);
    expect(record).toEqual(earlier);
    expect(path).toEqual((await discuss(pick, ['pg'])).path);
  });

  test.for([
    { id: 'other' },
    { id: undefined },
    { answer: 'oracle' },
    { determinedBy: 'assumed', assumption: 'README' },
    { outcome: 'unsettled', stillOpen: ['answer'] },
  ])('is asked after all when the record has %j', async (change) => {
    const { record } = await discuss({ ...pick, decided: [{ ...earlier, ...change }] }, ['lite']);
    expect(record).toMatchObject({ answer: 'lite', exchange: [{ answered: 'lite' }] });
  });

  test('never matches a question that has no id', async () => {
    const { asked } = await discuss({ ...pick, id: undefined, decided: [{ ...earlier, id: undefined }] });
    expect(asked).toHaveLength(1);
  });

  test('is taken from the latest record', async () => {
    const { record } = await discuss({ ...pick, decided: [earlier, { ...earlier, answer: 'lite' }] });
    expect(record.answer).toBe('lite');
  });

  test('is supplied field by field, so an unsettled harness record resumes', async () => {
    const { record, prompts } = await discuss({ ...both, decided: [half] }, ['yes']);
    expect(prompts[0]).toContain(
      'The harness is "bootstrap" (source: decided earlier by the agent "planner")',
    );
    expect(prompts[0]).not.toContain('cat-harness');
    expect(record).toMatchObject({
      harness: 'bootstrap',
      repositories,
      answeredBy: person,
      exchange: [exchange[0], { answered: 'yes' }],
    });
  });

  test('still waits for what is undetermined', async () => {
    const { record, prompts } = await discuss({ ...pick, decided: [earlier], undetermined: ['role'] }, [
      'advisor',
    ]);
    expect(prompts).toEqual([expect.not.stringContaining('more question')]);
    expect(record).toMatchObject({
      answer: 'pg',
      answeredBy,
      exchange: [exchange[0], { answered: 'advisor' }],
    });
  });
});
