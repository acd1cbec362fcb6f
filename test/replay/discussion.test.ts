import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createParley } from 'parley-bpmn';
import { matchers, replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';

expect.extend(matchers);

const folder = fileURLToPath(new URL('../recordings/discussion', import.meta.url));
const diagram = readFileSync(new URL('../../processes/discussion.bpmn', import.meta.url), 'utf8');
const recordings = readdirSync(folder).map((name) => {
  const journal = readFileSync(join(folder, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return {
    name,
    input: journal[0].input,
    record: journal.findLast(({ type }) => type === 'resolved').output,
  };
});
const named = (name: string) => recordings.find((each) => each.name === `${name}.jsonl`)!;
const fileOf = (record: unknown) =>
  join(scratch({ 'record.json': JSON.stringify(record, null, 2) }), 'record.json');

test('the recordings cover every step and flow of the discussion', async () => {
  await expect(folder).toReplay({ minCoverage: 100 });
});

test('today, the discussion says and rules what it did (to record again, see test/recordings/record.ts)', async () => {
  await expect(folder).toReplay({ live: true, minCoverage: 100 });
});

test('a rewired diagram differs only in the recordings that pass there', async () => {
  const rewired = diagram.replace(
    /(name="declined" sourceRef="GW_WhatCameBack" targetRef=)"\w+"/,
    '$1"A_ApplyDefault"',
  );
  const { results } = await replay(folder, { diagrams: [scratch({ 'discussion.bpmn': rewired })] });
  expect(results.filter(({ outcome }) => outcome !== 'same')).toMatchObject([
    {
      recording: join(folder, 'declined.jsonl'),
      difference: {
        expected: 'A_RecordUnsettled:1 is to be done.',
        found: 'A_ApplyDefault:1 is to be done.',
      },
    },
  ]);
});

test.for(recordings)(
  'the bare record of $name replays, with its input and without',
  async ({ input, record }) => {
    const file = fileOf(record);
    const outcomes = [
      await replay(file),
      await replay(file, { input }),
      await replay(file, { input, live: true }),
    ];
    expect(
      outcomes.map(
        ({ results: [result] }) => result!.difference?.message ?? result!.problem ?? result!.unchecked.length,
      ),
    ).toEqual([2, 1, 0]);
  },
);

test("another tool's record replays, though the bundled judge would not have settled it", async () => {
  const file = fileOf({
    outcome: 'settled',
    harness: 'bootstrap',
    determinedBy: 'asked',
    answeredBy: { kind: 'person' },
    exchange: [{ asked: 'Which one?', answered: 'The plain one, please' }],
  });
  await expect(file).toReplay();
  const input = { open: ['harness'], candidates: ['bootstrap', 'cat-harness'], askedOf: { kind: 'person' } };
  const { results } = await replay(file, { input, live: true });
  expect(results[0]!.difference!.found).toBe('A_Answer:2 waits, and a reply is missing.');
});

const written = { url: 'https://example.org/z', role: 'written-to' };
const read = { url: 'https://example.org/a', role: 'read-from' };
const foreign = (fields: object, ...answers: (string | undefined)[]) =>
  fileOf({
    outcome: 'settled',
    answeredBy: { kind: 'person' },
    exchange: answers.map((answered) => ({ asked: 'Which?', answered })),
    ...fields,
  });
const assumed = { determinedBy: 'assumed', assumption: 'The README names it.' };

test.for([
  ['no determinedBy', { harness: 'bootstrap' }, ['the plain one']],
  [
    'no determinedBy, partly settled',
    { outcome: 'unsettled', harness: 'bootstrap', stillOpen: ['repositories'] },
    ['the plain one', 'hm'],
  ],
  [
    'determinedBy on a decline',
    { outcome: 'unsettled', determinedBy: 'asked', stillOpen: ['harness'] },
    ['Not now'],
  ],
  ['an empty stillOpen', { harness: 'bootstrap', determinedBy: 'asked', stillOpen: [] }, ['bootstrap']],
  ['the written-to repository first', { ...assumed, repositories: [written, read] }, [undefined]],
] as const)("another tool's record replays with %s", async ([, fields, answers]) => {
  await expect(foreign(fields, ...answers)).toReplay();
});

test('a record that assumes a harness, or settles one on silence, differs', async () => {
  for (const fields of [assumed, { ...assumed, repositories: [written] }, {}]) {
    const { results } = await replay(foreign({ ...fields, harness: 'bootstrap' }, undefined));
    expect(results[0]!.difference?.message).toContain('+ outcome: "unsettled"');
  }
});

test('where a guard will not have what the record shows, the difference says why', async () => {
  const input = { open: ['harness'], candidates: ['bootstrap', 'cat-harness'], askedOf: { kind: 'person' } };
  const { results } = await replay(foreign({ harness: 'dog' }, 'dog'), { input });
  expect(results[0]!.difference!.message).toContain(
    'overruled at GW_WhatCameBack:1: The ruling gave no valid "harness".',
  );
});

test('a record that breaks the rules differs: a default after a reply, and a reply too many', async () => {
  const { record, input } = named('defaulted');
  const guessed = await replay(fileOf({ ...record, exchange: [{ asked: 'When?', answered: '[declined]' }] }));
  expect(guessed.results[0]!.difference!.message).toContain('+ outcome: "unsettled"');
  const longer = await replay(
    fileOf({ ...record, exchange: [...record.exchange, { asked: 'Sure?', answered: 'no' }] }),
    { input },
  );
  expect(longer.results[0]!.difference!.message).toContain('left over: the reply {"text":"no"}');
});

test('a record that does not conform is not replayed', async () => {
  const { results } = await replay(fileOf({ ...named('answered').record, exchange: 'none' }));
  expect(results).toMatchObject([
    { outcome: 'unreadable', problem: expect.stringContaining('exchange: expected a list') },
  ]);
});

test('the runs of a Parley in memory replay after it has been closed', async () => {
  const parley = await createParley();
  const run = await parley.start('Process_HumanAgentDiscussion', { input: named('answered').input });
  await parley.close();
  expect((await replay(parley)).results).toMatchObject([{ recording: `run ${run.id}`, outcome: 'same' }]);
});
