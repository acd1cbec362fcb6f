import { wait } from 'parley-bpmn';
import { describe, expect, test, vi } from 'vitest';
import { both, discuss, parleyFor, person, pick, play, repositories, withDefault } from './discuss.ts';

describe("a user's judge", () => {
  test('of the reply sees the question, its options, the reply and the exchange', async () => {
    const seen = [];
    const GW_WhatCameBack = ({ data }) => (
      seen.push(data),
      { choice: 'settles it', output: { answer: 'pg' } }
    );
    const { prompts } = await discuss({ ...pick, undetermined: ['role'] }, ['advisor', 'the big one'], {
      judges: { GW_WhatCameBack },
    });
    expect(seen).toMatchObject([
      { question: expect.stringContaining('Which role'), options: [], stillOpen: ['role'] },
      {
        ...pick,
        stillOpen: ['answer'],
        reply: { text: 'the big one', by: person },
        exchange: [{ answered: 'advisor' }, { asked: prompts[1], answered: 'the big one' }],
      },
    ]);
  });

  test('is overruled with a reason, and the journal keeps both rulings', async () => {
    const GW_WhatCameBack = () => ({
      choice: 'settles it',
      output: { answer: 'oracle' },
      reason: 'A hunch.',
    });
    const { overruled } = await discuss(pick, ['hm'], { judges: { GW_WhatCameBack } });
    expect(overruled).toMatchObject([
      {
        choice: ['SF_HAD_8'],
        reason: 'The ruling gave no valid "answer".',
        overruled: { choice: ['SF_HAD_7'], output: { answer: 'oracle' }, reason: 'A hunch.' },
      },
    ]);
  });

  test('settles the harness question in parts', async () => {
    const outputs = [
      { harness: 'bootstrap', repositories: 'those' },
      { harness: 'dog', repositories },
    ];
    const GW_WhatCameBack = () => ({ choice: 'settles it', output: outputs.shift() });
    const { record } = await discuss(both, ['the plain one', 'as listed'], { judges: { GW_WhatCameBack } });
    expect(record).toMatchObject({ outcome: 'settled', harness: 'bootstrap', repositories });
  });

  test.for(['GW_Determined', 'GW_WhatCameBack', 'GW_DefaultAllowed', 'GW_WhichQuestion'])(
    'of %s that names no branch holds the run',
    async (gateway) => {
      const replies = [gateway === 'GW_DefaultAllowed' ? null : 'pg'];
      const { run } = await discuss(withDefault, replies, { judges: { [gateway]: () => 'perhaps' } });
      expect(run).toMatchObject({
        status: 'incident',
        error: { element: gateway, message: expect.stringContaining('"perhaps"') },
      });
    },
  );

  test('may veto a default', async () => {
    const { run, overruled } = await discuss(withDefault, [null], {
      judges: { GW_DefaultAllowed: () => 'no' },
    });
    expect([run.end, overruled]).toEqual(['End_Unsettled', []]);
  });

  test('may add to what is undetermined, once', async () => {
    const GW_Determined = () => ({ choice: 'no', output: { undetermined: ['context', 'process'] } });
    const { asked, record } = await discuss(pick, ['release', 'nothing', 'pg'], {
      judges: { GW_Determined },
    });
    expect(asked.map(({ card }) => card.question)).toEqual([
      expect.stringContaining('Which process'),
      expect.stringContaining('What do I need to know'),
      pick.question,
    ]);
    expect(record.answer).toBe('pg');
  });
});

describe("a user's handler", () => {
  const steps = [
    'A_DetermineContext',
    'A_DetermineRoles',
    'A_DetermineProcess',
    'A_AskUndeterminedFirst',
    'A_GiveContext',
    'A_LayOutOptions',
    'A_Recommend',
    'A_PutQuestion',
    'A_FollowUp',
    'A_RecordAnswer',
    'A_ApplyDefault',
    'A_RecordUnsettled',
  ];

  test.for(steps)('of %s that returns nothing breaks no rule', async (step) => {
    const input = { ...withDefault, undetermined: ['context'] };
    const outline = ({ run, record, notes }) => [
      run.end,
      { ...record, exchange: record.exchange.map(({ answered }) => answered) },
      notes,
    ];
    const handler = vi.fn(async () => {});
    const bundled = await parleyFor();
    const parley = await parleyFor({ handlers: { [step]: handler } });
    for (const replies of [
      ['none', 'hm', 'pg'],
      ['none', null],
      ['none', 'hm', 'hm'],
    ]) {
      const replaced = await play(parley, input, replies);
      expect(outline(replaced)).toEqual(outline(await play(bundled, input, replies)));
    }
    expect(handler).toHaveBeenCalled();
  });

  test('may supply input fields, which the message then shows', async () => {
    const { prompts } = await discuss(pick, [], {
      handlers: {
        A_DetermineContext: () => ({ known: [{ fact: 'There is one user', source: 'billing' }] }),
        A_Recommend: () => ({ recommend: { option: 'lite' } }),
      },
    });
    expect(prompts[0]).toContain('- There is one user (source: billing)');
    expect(prompts[0]).toContain('I recommend "SQLite".\nIf you do not answer');
  });

  test('may clear input fields', async () => {
    const cleared = {
      id: null,
      options: null,
      schema: null,
      default: null,
      deadline: null,
      recommend: null,
      known: null,
      decided: null,
      where: null,
    };
    const handlers = { A_DetermineContext: () => cleared };
    const { asked, record } = await discuss({ ...withDefault, deadline: 'PT1H' }, ['oracle'], { handlers });
    expect(asked[0].prompt).not.toMatch(/SQLite|within/);
    expect(record).toMatchObject({ outcome: 'settled', answer: 'oracle' });
  });

  test('that names the process keeps the roles', async () => {
    const handlers = { A_DetermineProcess: () => ({ where: { process: 'Audit' } }) };
    const { asked } = await discuss({ ...pick, where: { role: 'Auditor' } }, [], { handlers });
    expect(asked[0].card.where).toContain('I am in the process "Audit". My role is Auditor');
  });

  test('may write the whole message', async () => {
    const { record } = await discuss(pick, ['pg'], {
      handlers: { A_PutQuestion: () => ({ prompt: 'pg ou lite ?' }) },
    });
    expect(record.exchange[0].asked).toBe('pg ou lite ?');
  });

  test('that finds the role undetermined every time has it asked once', async () => {
    const handlers = { A_DetermineRoles: () => ({ undetermined: ['role'] }) };
    expect((await discuss(pick, ['advisor', 'pg'], { handlers })).record.answer).toBe('pg');
  });

  test('of A_Answer may return the reply', async () => {
    const replies = [{ text: 'either' }, { text: 'pg', by: { kind: 'person', id: 'dba' } }];
    const { record } = await discuss(pick, [], { handlers: { A_Answer: async () => replies.shift() } });
    expect(record).toMatchObject({
      answer: 'pg',
      answeredBy: { id: 'dba' },
      exchange: [{ answered: 'either' }, { answered: 'pg' }],
    });
  });

  test.for([
    undefined,
    {},
    { answer: 'pg' },
    { text: 1 },
    { silent: true, text: 'pg' },
    { text: 'pg', by: { kind: 'agent' } },
  ])('of A_Answer that returns %j holds the run', async (reply) => {
    const { run } = await discuss(withDefault, [], { handlers: { A_Answer: () => reply } });
    expect(run).toMatchObject({ status: 'incident', error: { element: 'A_Answer' } });
  });

  test('of A_Answer may wait in its own way, for the one asked', async () => {
    const A_Answer = ({ data }) => wait({ prompt: data.prompt, onDeadline: { text: 'pg' } });
    const { asked, record } = await discuss({ ...pick, deadline: 'PT1H' }, ['lite'], {
      handlers: { A_Answer },
    });
    expect(asked[0]).toMatchObject({ askedOf: person, deadline: '2030-01-01T01:00:00.000Z' });
    expect(record.answer).toBe('lite');
  });
});
