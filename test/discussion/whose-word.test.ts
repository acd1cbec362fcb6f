import { join } from 'node:path';
import { wait } from 'parley-bpmn';
import { explore, replay } from 'parley-bpmn/testing';
import { pino } from 'pino';
import { describe, expect, test, vi } from 'vitest';
import { receipt } from '../../handlers/discussion/receipt.ts';
import { definitions, flows, parleyOn, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import {
  both,
  discuss,
  harness,
  id,
  parleyFor,
  person,
  pick,
  play,
  repositories,
  withDefault,
} from './discuss.ts';

const ruling = (choice: string, output?: object) => ({
  judges: { GW_WhatCameBack: () => ({ choice, output }) },
});
const settling = (output: object) => ruling('settles it', output);
const open = { ...pick, other: true };
const fileOf = (record: unknown) => join(scratch({ 'record.json': JSON.stringify(record) }), 'record.json');

describe('a judge', () => {
  test.for(['pg', 'PostgreSQL', '1', { data: 'pg' }])(
    'cannot turn the exact pick %j into another',
    async (reply) => {
      const { record, journal } = await discuss(pick, [reply], settling({ answer: 'lite' }));
      expect([record.answer, record.interpreted]).toEqual(['pg', undefined]);
      expect(journal).toContainEqual(
        expect.objectContaining({ reason: expect.stringContaining('"lite" does not count') }),
      );
    },
  );

  test('cannot change a form, a harness, or where to write', async () => {
    const count = { question: 'How many?', askedOf: person, schema: { type: 'integer' } };
    expect((await discuss(count, [{ data: 3 }], settling({ answer: 5 }))).record.answer).toBe(3);
    const elsewhere = { harness: 'bootstrap', repositories: [{ url: 'elsewhere', role: 'written-to' }] };
    const { record } = await discuss(both, ['cat-harness, confirm'], settling(elsewhere));
    expect(record).toMatchObject({ harness: 'cat-harness', repositories });
  });

  test('cannot change the harness that an earlier reply picked, unless there are words for it', async () => {
    const GW_WhatCameBack = ({ data }) => ({
      choice: 'settles it',
      output: data.stillOpen.length > 1 ? { harness: 'bootstrap' } : { harness: 'cat-harness', repositories },
    });
    const after = async (reply) =>
      (await discuss(both, ['bootstrap', reply], { judges: { GW_WhatCameBack } })).record.harness;
    expect([await after('confirm'), await after('fine, but the furry one')]).toEqual([
      'bootstrap',
      'cat-harness',
    ]);
  });

  test.for([
    ['a reply with no words', pick, '', { answer: 'pg' }],
    ['a form with a remark', pick, { data: 'lite', text: 'thanks' }, { answer: 'pg' }],
    ['the pick of a harness', both, 'bootstrap', { harness: 'bootstrap', repositories }],
  ])('has what it adds to %s only read back', async ([, input, reply, output]) => {
    const { prompts, record } = await discuss(input, [reply, null], settling(output));
    expect(prompts[1]).toContain('Did you mean');
    expect(record).toMatchObject({
      outcome: 'unsettled',
      stillOpen: ['answer' in output ? 'answer' : 'repositories'],
    });
  });

  test.for([
    ['role', 'you advise', 'I was told our roles: "you advise"'],
    ['role', 'admin', 'From an earlier answer I have inferred our roles: "admin"'],
    ['context', 'you advise', '- you advise (source: an earlier answer)'],
    ['context', 'all is well', '- all is well (source: inferred from an earlier answer)'],
  ])(
    "has its words for the %s, %j, shown as the person's only if they are",
    async ([name, answer, shown]) => {
      const input = { ...pick, undetermined: [name] };
      const { prompts } = await discuss(input, ['well, you advise me'], settling({ answer }));
      expect(prompts[1]).toContain(shown);
    },
  );

  test('may find an exact pick unclear, but has nothing else read back against it', async () => {
    const { prompts, record } = await discuss(pick, ['pg', 'yes'], ruling('unclear', { suggest: 'lite' }));
    expect(prompts[1]).not.toMatch(/Did you mean|does not plainly pick/);
    expect(record.outcome).toBe('unsettled');
  });

  test.for([
    ['the BIG  one', { quote: 'big one' }, { quote: 'BIG  one' }],
    ['an upgrade', { quote: 'pg' }, {}],
    ['the big one', { quote: 'use Postgres' }, {}],
    ['SQLite please', {}, {}],
    ['pg please', { quote: 'pg' }, undefined],
  ])('that settles %j with %j has it recorded as interpreted: %j', async ([reply, quote, interpreted]) => {
    const { record } = await discuss(pick, [reply], settling({ answer: 'pg', ...quote }));
    expect([record.answer, record.interpreted]).toEqual(['pg', interpreted]);
  });

  test('that interprets a harness leaves that to the journal, as the record is closed', async () => {
    const { record, journal } = await discuss(
      harness,
      ['the furry one'],
      settling({ harness: 'cat-harness', quote: 'furry' }),
    );
    expect(record).not.toHaveProperty('interpreted');
    expect(journal.flatMap(({ output }) => output?.interpreted ?? [])).toEqual([{ quote: 'furry' }]);
  });

  test('may have an answer read back and say something, and is not asked about the yes', async () => {
    const GW_WhatCameBack = vi.fn(() => ({
      choice: 'unclear',
      output: { suggest: 'pg', say: 'Both are free' },
    }));
    const { prompts, record } = await discuss(pick, ['the big one, what does it cost?', 'yes'], {
      judges: { GW_WhatCameBack },
    });
    expect(prompts[1]).toMatch(/Both are free\.[^]*Which database\? Did you mean "PostgreSQL"\?$/);
    expect([record.answer, record.interpreted, GW_WhatCameBack.mock.calls.length]).toEqual([
      'pg',
      undefined,
      1,
    ]);
  });

  test('cannot have an invalid answer read back', async () => {
    const { record } = await discuss(pick, ['hm', 'yes'], ruling('unclear', { suggest: 'oracle' }));
    expect(record.outcome).toBe('unsettled');
  });

  test('has an answer outside the options only read back', async () => {
    const { prompts } = await discuss(open, ['the one with the duck'], settling({ answer: 'DuckDB' }));
    expect(prompts[1]).toContain('Did you mean "DuckDB"?');
  });

  test('cannot turn "something else" into an option', async () => {
    const { record } = await discuss(open, [{ text: 'DuckDB', other: true }], settling({ answer: 'pg' }));
    expect(record).toMatchObject({ answer: 'DuckDB', other: true });
  });

  test.for([
    [
      'another option',
      ({ data }) => ({ answer: data.reply.text === 'red' ? 'blue' : 'red', harness: 'bootstrap' }),
    ],
    ['an answer of its own', () => ({ answer: 'green', harness: 'owl' })],
    ['a suggestion of its own', () => ({ suggest: 'green', say: 'Say yes.' })],
  ])('that always gives %s breaks no invariant on any path', async ([, outputOf]) => {
    const judge = (context) => ({ choice: 'settles it', output: outputOf(context) });
    const { findings, isComplete } = await explore(id, {
      judges: { [id]: { GW_WhatCameBack: { judge, pure: true } } },
    });
    expect([findings, isComplete]).toEqual([[], true]);
  });
});

describe("exploring catches a user's step that", () => {
  const finding = { outcome: 'settled', determinedBy: 'asked', answeredBy: person };
  const drop = { ...withDefault, options: [{ id: 'pg' }, { id: 'lite', hardToUndo: true }] };
  test.for([
    [
      'A_RecordAnswer',
      pick,
      { answer: 'lite', interpreted: {} },
      'an exact pick is never recorded as another',
    ],
    ['A_RecordAnswer', pick, { answer: 'lite' }, 'is marked as interpreted'],
    ['A_RecordAnswer', pick, { answer: 'oracle', other: true }, 'outside the options'],
    ['A_RecordUnsettled', drop, { answer: 'lite', determinedBy: 'assumed', assumption: 'x' }, 'hard to undo'],
  ])('at %s records what breaks a rule (%#)', async ([step, input, values, invariant]) => {
    const handler = { handler: () => ({ finding: { ...finding, ...values } }), pure: true };
    const logger = pino({ level: 'silent' });
    const { findings } = await explore(id, { input, logger, handlers: { [id]: { [step]: handler } } });
    expect(findings.map(({ message }) => message).join('\n')).toContain(invariant);
  });
});

describe('an answer outside the options', () => {
  test('settles at once as "something else", and otherwise after it is read back', async () => {
    const expected = { outcome: 'settled', answer: 'DuckDB', other: true };
    expect((await discuss(open, [{ text: 'DuckDB', other: true }])).record).toMatchObject(expected);
    const { record, asked } = await discuss(open, ['DuckDB', 'yes']);
    expect(record).toMatchObject(expected);
    // Somebody who can only pick confirms it as one more option.
    expect((await discuss(open, ['DuckDB', asked[1].options.at(-1).id])).record).toMatchObject(expected);
  });

  test('is none if it names an option or answers nothing', async () => {
    const { record } = await discuss(open, [
      { text: 'no idea', other: true },
      { text: 'pg please', other: true },
    ]);
    expect([record.answer, record.other]).toEqual(['pg', undefined]);
  });

  test('may be a number, which then picks nothing', async () => {
    const { record } = await discuss(open, [{ text: '2', other: true }]);
    expect([record.answer, record.other]).toEqual(['2', true]);
  });

  test('is neither offered nor taken unless the caller allows it', async () => {
    const { asked, record } = await discuss(pick, [{ text: 'DuckDB', other: true }, 'yes']);
    expect([asked[0].card.other, record.outcome]).toEqual([false, 'unsettled']);
    expect((await discuss(open)).asked[0].card.other).toBe(true);
  });

  test('is always allowed for a harness, whose record has no field for that', async () => {
    const { asked, record } = await discuss(harness, [{ text: 'owl', other: true }]);
    expect([asked[0].card.other, record.harness, record.other]).toEqual([true, 'owl', undefined]);
    expect((await discuss({ ...harness, decided: [record] })).asked).toEqual([]);
  });

  test('counts as decided only while it is allowed', async () => {
    const { record } = await discuss(open, [{ text: 'DuckDB', other: true }]);
    expect((await discuss({ ...open, decided: [record] })).record).toEqual(record);
    expect((await discuss({ ...pick, decided: [record] })).asked).toHaveLength(1);
  });
});

test('a default that is hard to undo is neither stated nor applied, and that is a warning', async () => {
  const lines = [];
  const logger = pino({}, { write: (line) => lines.push(JSON.parse(line)) });
  const input = { ...withDefault, options: [{ id: 'pg' }, { id: 'lite', hardToUndo: 'data is lost' }] };
  const { prompts, record } = await discuss(input, [null], {
    logger,
    judges: { GW_DefaultAllowed: () => 'yes' },
  });
  expect(prompts[0]).not.toContain('default');
  expect(record.outcome).toBe('unsettled');
  expect(lines).toMatchObject([{ level: 40, msg: expect.stringContaining('"lite" is hard to undo') }]);
});

test('the message and its follow-up say what the caller will do', async () => {
  const { prompts } = await discuss({ ...pick, ifUnsettled: 'I will ask the team lead' }, ['hm']);
  expect(prompts).toHaveLength(2);
  for (const prompt of prompts) {
    expect(prompt).toContain('I will ask the team lead.');
    expect(prompt).not.toContain('stops');
  }
});

test('under a caller that has not said what it will do, nothing is said to stop', async () => {
  const caller = process(
    'Caller',
    `<startEvent id="s"/><callActivity id="ask" calledElement="${id}"/><endEvent id="e"/>`,
    flows('s>ask>e'),
  );
  const { prompts, asked } = await play(await parleyOn(definitions(caller)), pick, ['hm'], 'Caller');
  const next = 'The process that asked decides what happens next.';
  expect(prompts.map((prompt) => [prompt.includes(next), prompt.includes('stops')])).toEqual([
    [true, false],
    [true, false],
  ]);
  expect(asked[1].card.ifUnsettled).toBe(next);
});

test('the follow-up says whose reply it speaks of, and asks for no number', async () => {
  const parley = await parleyFor();
  const run = await parley.start(id, { input: pick });
  const {
    open: [followUp],
  } = await parley.answer(run.id, 'hm', { by: { kind: 'person', id: 'dba' } });
  expect(followUp.prompt).toContain('The reply "hm" from the person "dba"');
  expect(followUp.prompt).not.toMatch(/your reply|number/i);
});

describe('a bare record', () => {
  test.for([
    [pick, ['PostgreSQL'], { answer: 'lite' }],
    [pick, ['hm', '1'], { answer: 'lite', interpreted: {} }],
    [harness, ['bootstrap'], { harness: 'cat-harness' }],
  ])(
    'that contradicts an exact pick differs, with its input and without: case %#',
    async ([input, replies, change]) => {
      const file = fileOf({ ...(await discuss(input, replies)).record, ...(change as object) });
      for (const options of [{}, { input }, { input, live: true }]) {
        expect((await replay(file, options)).results[0].outcome).toBe('differs');
      }
    },
  );

  test.for([
    [open, [{ text: 'DuckDB', other: true }]],
    [open, ['DuckDB', 'yes']],
    [harness, [{ text: 'owl', other: true }]],
    [harness, ['owl', 'yes']],
    [open, [{ text: '2', other: true }]],
    [both, ['cat-harness', '1']],
    [both, ['confirm', '1']],
    [both, ['cat-harness, write to git.example/new', '1']],
    [both, [{ text: 'owl', other: true, data: { confirmed: true } }]],
    [pick, ['postgres', 'yes']],
    [pick, ['I would rather not say']],
    [{ ...pick, options: [{ id: 'copy (fast)' }, { id: 'move' }] }, ['1']],
    [{ ...pick, undetermined: ['role'] }, ['no idea', 'advisor', 'pg please']],
  ])('replays after case %#', async ([input, replies]) => {
    const file = fileOf((await discuss(input, replies)).record);
    const results = [
      await replay(file),
      await replay(file, { input }),
      await replay(file, { input, live: true }),
    ];
    expect(results.map(({ results: [each] }) => each.difference?.message ?? each.unchecked.length)).toEqual([
      2, 1, 0,
    ]);
  });
});

const escalating = { ...pick, ifUnsettled: 'I will escalate' };

test.for([
  { input: pick, next: 'The work that depends on the answer stops.' },
  { input: escalating, next: 'I will escalate.' },
  {
    input: escalating,
    handlers: { A_Answer: () => wait({ prompt: 'Well?' }) },
    next: 'No answer is assumed.',
  },
])('the receipt says only what is known to follow: $next', async ({ input, handlers, next }) => {
  const { record, asked } = await discuss(input, [{ declined: true }], { handlers });
  expect(receipt(record, asked[0]).text).toBe(`Nothing was settled. ${next}`);
});
