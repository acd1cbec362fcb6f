import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { askedOf, discuss, discussion, judgedBy, tonight, vague, when } from './discuss.ts';
import { apiKey, httpError, standIn, type Call } from './stand-in.ts';

const examples = join(import.meta.dirname, '../../docs/examples');
const busy = 'Hm, the shop is busy';
/** It reads the first of these replies rightly, and the second wrongly. */
const reader = ({ material }: Call) =>
  material.reply === vague ? tonight : { choice: 'settles it', answer: 'now', quote: busy };

test('a live replay shows what a model makes of recorded replies', async () => {
  const parley = await parleyWith();
  const journals = [];
  for (const replies of [['tonight'], [vague, 'tonight'], [busy, 'tonight']]) {
    const { id } = await parley.start(discussion, { input: { askedOf, ...when } });
    for (const reply of replies) await parley.answer(id, reply);
    journals.push(await parley.journal(id));
  }
  const { model, calls } = await standIn(reader);
  const { results } = await replay(journals, { ...judgedBy(model), live: true });
  expect(results.map(({ outcome }) => outcome)).toEqual(['same', 'differs', 'differs']);
  expect(results[1]!.difference!.message).toContain('+ output.settled.answer: "tonight"');
  expect(results[2]!.difference!.message).toContain('+ output.settled.answer: "now"');
  expect(calls).toHaveLength(2);
});

const otherWords = ['the words in which the judge of GW_WhatCameBack explains its ruling'];

test('a run that a model judged replays without it, and live its reason and quote are only a note', async () => {
  const { model, calls } = await standIn(
    tonight,
    tonight,
    { ...tonight, reason: 'It is quiet then.' },
    { ...tonight, quote: 'the shop has closed' },
    { ...tonight, answer: 'now' },
  );
  const { parley } = await discuss(when, vague, model);
  expect([(await replay(parley, judgedBy(model))).ok, calls.length]).toEqual([true, 1]);
  const live = async () => (await replay(parley, { ...judgedBy(model), live: true })).results[0];
  expect([await live(), await live(), await live(), await live()]).toMatchObject([
    { outcome: 'same', unchecked: [] },
    { outcome: 'same', unchecked: otherWords },
    { outcome: 'same', unchecked: otherWords },
    { outcome: 'differs', unchecked: [] },
  ]);
});

test('in a bare record too, another quote is a note and another answer a difference', async () => {
  const { model } = await standIn(
    tonight,
    { ...tonight, quote: 'the shop has closed' },
    { ...tonight, answer: 'now' },
    { ...tonight, answer: 'now' },
  );
  const folder = scratch({ 'record.json': JSON.stringify((await discuss(when, vague, model)).record) });
  const options = { ...judgedBy(model), live: true, input: { askedOf, ...when } };
  expect((await replay(folder, options)).results).toMatchObject([{ outcome: 'same', unchecked: otherWords }]);
  expect((await replay(folder, options)).results).toMatchObject([{ outcome: 'differs' }]);
});

test.for([
  [false, 'same'],
  [true, 'differs'],
])(
  'another reason from a judge with pure: %s, under a guard that overrules it: %s',
  async ([pure, outcome]) => {
    const saying = (reason: string) => {
      const judge = () => ({ choice: 'settles it', output: { answer: 'never', quote: reason }, reason });
      return { judges: { [discussion]: { GW_WhatCameBack: { judge, pure } } } };
    };
    const parley = await parleyWith(saying('One way.'));
    const { id } = await parley.start(discussion, { input: { askedOf, ...when } });
    await parley.answer(id, vague);
    expect(await parley.journal(id)).toContainEqual(
      expect.objectContaining({ overruled: expect.anything() }),
    );
    expect((await replay(parley, { ...saying('Another way.'), live: true })).results).toMatchObject([
      { outcome },
    ]);
  },
);

test("the manual's commands ask with a model, and measure it", async () => {
  const { baseURL, calls } = await standIn(reader);
  const env = { MODEL_URL: baseURL, MODEL_NAME: 'stand-in', MODEL_KEY: apiKey };
  const place = { cwd: scratch({ 'recordings/.keep': '' }), env };
  const handlers = ['--handlers', join(examples, 'model-judge/handlers.ts')];
  const ask = (replies: string[], ...more: string[]) =>
    command(
      ['ask', join(examples, 'first-question/question.json'), '--replies', JSON.stringify(replies), ...more],
      place,
    );

  const asked = await ask([vague], ...handlers);
  expect(JSON.parse(asked.stdout)).toMatchObject({ answer: 'tonight' });

  await ask(['now'], '--journal', 'recordings/plain.jsonl');
  await ask([busy, 'tonight'], '--journal', 'recordings/busy.jsonl');
  const { status, stdout } = await command(['replay', 'recordings', ...handlers, '--live'], place);
  expect([status, calls.length]).toEqual([1, 2]);
  expect(stdout).toContain('2 recordings: 1 the same, 1 different.');
  const manual = readFileSync(join(examples, '../guides/models.md'), 'utf8');
  for (const line of /```text\n(.*?)\n```/s.exec(manual)![1]!.split('\n')) expect(stdout).toContain(line);
});

test('a handlers module can import it where Parley is not installed', async () => {
  const cwd = scratch({
    'handlers.ts': `import { modelJudge } from 'parley-bpmn/agents';
      const doGenerate = async () => ({ content: [{ type: 'text', text: ${JSON.stringify(JSON.stringify(tonight))} }] });
      export const judges = { ${discussion}: { GW_WhatCameBack: modelJudge({ doGenerate }) } };`,
  });
  const question = join(examples, 'first-question/question.json');
  const args = ['ask', question, '--handlers', 'handlers.ts', '--replies', JSON.stringify([vague])];
  expect(JSON.parse((await command(args, { cwd })).stdout)).toMatchObject({ answer: 'tonight' });
});

test("after an outage, the log has the provider's message and `parley retry` carries on", async () => {
  const { baseURL } = await standIn(httpError(500), httpError(500), httpError(500), tonight);
  const place = { cwd: scratch(), env: { MODEL_URL: baseURL, MODEL_NAME: 'stand-in' } };
  const setup = ['--store', 'runs.db', '--handlers', join(examples, 'model-judge/handlers.ts'), '--json'];
  const parley = (...args: string[]) => command([...args, ...setup], place);
  const started = await parley(
    'start',
    'discussion',
    '--input',
    join(examples, 'first-question/question.json'),
  );
  const { id } = JSON.parse(started.stdout);
  const answered = await parley('answer', id, vague, '--log-level', 'debug');
  expect(JSON.parse(answered.stdout).error.message).toContain('HTTP 500');
  expect(answered.stderr).toContain("The model's provider said: Refused");
  expect(JSON.parse((await parley('retry', id)).stdout).output).toMatchObject({ answer: 'tonight' });
});
