// The recordings were written by commit 389c38c, and stand for users' files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const id = 'Process_HumanAgentDiscussion';
const folder = fileURLToPath(new URL('../fixtures/recordings-format-1', import.meta.url));
const fileOf = (name: string) => join(folder, `${name}.jsonl`);
const journalOf = (name: string) =>
  readFileSync(fileOf(name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const outcomeOf = async (...given: Parameters<typeof replay>) => (await replay(...given)).results[0].outcome;

test.for([false, true])(
  'recordings of format 1 replay (live: %s), and new wording is a note',
  async (live) => {
    const { results } = await replay(folder, { live });
    expect(results.map(({ difference, outcome }) => difference?.message ?? outcome)).toEqual(
      Array(6).fill('same'),
    );
    expect(results.flatMap(({ unchecked }) => unchecked).join()).toMatch(
      live ? /wording.*earlier release/ : /^$/,
    );
  },
);

test("a user's own words and rulings are still held to the recording", async () => {
  const file = fileOf('pick-in-words');
  const withSteps = (handlers, judges = {}) =>
    outcomeOf(file, { live: true, handlers: { [id]: handlers }, judges: { [id]: judges } });
  expect(await withSteps({ A_FollowUp: async () => {} })).toBe('same');
  expect(await withSteps({ A_FollowUp: async () => ({ prompt: 'Pardon?' }) })).toBe('differs');
  expect(await withSteps({}, { GW_WhatCameBack: () => 'declined' })).toBe('differs');
});

test('a recording of today is held to its wording', async () => {
  const today = readFileSync(new URL('../recordings/discussion/answered.jsonl', import.meta.url), 'utf8');
  const reworded = scratch({ 'run.jsonl': today.replaceAll('The options', 'Choices') });
  expect(await outcomeOf(reworded, { live: true })).toBe('differs');
});

test.for(['pick-in-words', 'non-answer', 'hard-to-undo'])(
  'the bare record of %s replays, with a note',
  async (name) => {
    const journal = journalOf(name);
    const record = JSON.stringify(journal.findLast(({ type }) => type === 'resolved').output);
    const { results } = await replay(scratch({ 'record.json': record }), {
      input: journal[0].input,
      live: true,
    });
    expect(results).toMatchObject([
      { outcome: 'same', unchecked: [expect.stringContaining('earlier release')] },
    ]);
  },
);

test('a run of format 1 keeps its rules, also after a restart, until it is migrated', async () => {
  const options = { store: join(scratch(), 'runs.db'), clock: manualClock('2030-01-01T10:00:00Z') };
  const first = await parleyWith(options);
  const waiting = () => first.fork(journalOf('pick-in-words'), { at: 'A_Answer:1', reply: 'whichever' });
  const [kept, migrated] = [await waiting(), await waiting()];
  expect(await first.migrate({ runs: [migrated.id] })).toMatchObject([{ outcome: 'migrated' }]);
  expect(await first.migrate({ runs: [migrated.id] })).toMatchObject([{ outcome: 'current' }]);

  const later = await parleyWith(options);
  expect((await later.answer(kept.id, 'Thursday please')).output.outcome).toBe('unsettled');
  expect((await later.answer(migrated.id, 'Thursday please')).output.answer).toBe('thursday');
  expect((await replay(later, { live: true })).results).toMatchObject([
    { outcome: 'same' },
    { outcome: 'same' },
  ]);
});
