import { wait } from 'parley-bpmn';
import { describe, expect, test } from 'vitest';
import { both, discuss, person, pick, repositories } from './discuss.ts';

const ask = (more: object) => ({ question: 'What now?', askedOf: person, ...more });
const among = (...ids: string[]) => ask({ options: ids.map((id) => ({ id })) });
const formOf = (field: object) =>
  ask({ schema: { type: 'object', properties: { it: field }, required: ['it'] } });
const elsewhere = [repositories[0], { url: 'git.example/new', role: 'written-to' }];

describe('a read-back', () => {
  test.for([
    [among('ok', 'rollback'), 'rolback'],
    [among('confirm', 'postpone'), 'postpon'],
    [ask({ schema: { enum: ['ok', 'postpone'] } }), 'postpon'],
    [formOf({ type: 'boolean' }), 'no'],
  ])('is not asked where a yes is an answer in itself: case %#', async ([input, reply]) => {
    const { prompts } = await discuss(input, [reply]);
    expect(prompts[1]).toContain('seems to mean');
    expect(prompts[1]).not.toContain('Did you mean');
  });

  test.for([
    [{ ...pick, other: true }, ['DuckDB', 'duckdb.'], 'DuckDB'],
    [{ ...pick, other: true }, ['DuckDB', { data: 'DuckDB' }], 'DuckDB'],
    [ask({}), ['Ask the team lead', 'Ask the team lead'], 'Ask the team lead'],
    [formOf({ type: 'integer' }), ['3', 'three'], { it: 3 }],
    [formOf({ type: 'boolean' }), ['no', 'no'], { it: false }],
    [formOf({ type: 'boolean' }), ['no', 'yes'], undefined],
    [formOf({ type: 'integer' }), ['3', '4'], undefined],
  ])('is confirmed by the same answer, and by no other: case %#', async ([input, replies, answer]) => {
    const { record } = await discuss(input, replies);
    expect([record.exchange.length, record.answer]).toEqual([2, answer]);
  });

  test.for([
    ['thanks', 'ended'],
    ['only if the backup is done', 'waiting'],
    ['no wait, SQLite', 'waiting'],
    ['I am not sure', 'waiting'],
  ])('is asked where words beside a form put it in doubt: %j', async ([text, status]) => {
    expect((await discuss(pick, [{ data: 'pg', text }])).run.status).toBe(status);
  });

  test("is added to the words of a user's own wait, since a yes confirms it", async () => {
    const A_Answer = () => wait({ prompt: 'SQLite, then?', card: { question: 'SQLite?' } });
    const { asked } = await discuss(pick, ['postgres'], { handlers: { A_Answer } });
    expect(asked.map(({ prompt, card }) => [prompt, card.question])).toEqual([
      ['SQLite, then?', 'SQLite?'],
      ['SQLite, then? Did you mean "PostgreSQL"?', 'SQLite? Did you mean "PostgreSQL"?'],
    ]);
  });

  test("of a user's own does not turn a yes into the no that was suggested", async () => {
    const A_FollowUp = ({ data }) => ({ prompt: 'Yes or no?', readBack: data.suggested });
    const GW_WhatCameBack = ({ data }) =>
      data.reply.text === 'yes'
        ? { choice: 'settles it', output: { answer: true } }
        : { choice: 'unclear', output: { suggest: false } };
    const { record } = await discuss(ask({ schema: { type: 'boolean' } }), ['hm', 'yes'], {
      handlers: { A_FollowUp },
      judges: { GW_WhatCameBack },
    });
    expect(record.answer).toBe(true);
  });
});

describe('a harness with its repositories', () => {
  test.for([
    [['Let me check with the team and confirm', null], undefined, undefined],
    [['I need to look at cat-harness and confirm', 'bootstrap'], 'bootstrap', undefined],
    [['cat-harness and confirm'], 'cat-harness', repositories],
    [['cat-harnes, confirm', 'cat-harness'], 'cat-harness', repositories],
    [['cat-harnes', 'yes'], 'cat-harness', repositories],
    [['cat-harnes', 'cat-harness'], 'cat-harness', undefined],
    [['cat-harness', 'actually bootstrap, confirm'], 'bootstrap', repositories],
    [['cat-harness', 'the first one'], 'cat-harness', undefined],
    [['cat-harness', 'no, confirm'], 'cat-harness', undefined],
    [['cat-harness', 'yes, write to git.example/new'], 'cat-harness', undefined],
    [['cat-harness, write to git.example/new', 'write to git.example/new'], 'cat-harness', elsewhere],
    [
      [{ text: 'cat-harness please', data: { harness: 'bootstrap', confirmed: true } }, null],
      undefined,
      repositories,
    ],
    [[{ text: 'thanks', data: { harness: 'bootstrap', confirmed: true } }], 'bootstrap', repositories],
  ])('after %j is %j', async ([replies, harness, listed]) => {
    const { record } = await discuss(both, replies);
    expect([record.harness, record.repositories]).toEqual([harness, listed]);
  });

  test('is read back whole, so that one yes answers all that is asked', async () => {
    const { prompts } = await discuss(both, ['cat-harnes']);
    expect(prompts[1]).toMatch(
      /Did you mean the harness "cat-harness", read from "git.example\/source", write to "git.example\/site"\?$/,
    );
  });

  test('is said to be open where only the list is read back', async () => {
    const { prompts } = await discuss(both, ['write to git.example/new']);
    expect(prompts[1]).toContain('The harness is still open too.');
  });

  test("is not named by a non-answer in the form's field", async () => {
    const reply = { data: { harness: "I don't know", confirmed: true } };
    const { record } = await discuss({ ...both, candidates: undefined }, [reply, null]);
    expect(record.stillOpen).toEqual(['harness']);
  });
});
