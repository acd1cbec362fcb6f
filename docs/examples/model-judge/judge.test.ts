import { readFileSync } from 'node:fs';
import { createParley } from 'parley-bpmn';
import { expect, onTestFinished, test, vi } from 'vitest';
import { modelJudge, type Model } from './judge.ts';

const input = JSON.parse(readFileSync(new URL('../first-question/question.json', import.meta.url), 'utf8'));

async function replyWith(text: string, model: Model) {
  const parley = await createParley({
    judges: { Process_HumanAgentDiscussion: { GW_WhatCameBack: modelJudge(model) } },
  });
  onTestFinished(() => parley.close());
  const run = await parley.start('Process_HumanAgentDiscussion', { input });
  return { parley, run: await parley.answer(run.id, text) };
}

const standIn = (ruling: object) => vi.fn<Model>(async () => JSON.stringify(ruling));

test('the model reads a reply in plain words, and the record keeps those words', async () => {
  const model = standIn({ ruling: 'settles it', answer: 'tonight', reason: 'Tonight is the later one.' });
  const { run } = await replyWith('the later one, please', model);
  expect(model.mock.calls[0]![0]).toContain('the later one, please');
  expect(run.output).toMatchObject({ answer: 'tonight', exchange: [{ answered: 'the later one, please' }] });
});

test('a pick does not reach the model', async () => {
  const model = standIn({ ruling: 'unclear' });
  const { run } = await replyWith('now', model);
  expect(run.output).toMatchObject({ answer: 'now' });
  expect(model).not.toHaveBeenCalled();
});

test('an option that the model makes up leads to a follow-up, not a record', async () => {
  const { run } = await replyWith('not today', standIn({ ruling: 'settles it', answer: 'next-week' }));
  expect(run.status).toBe('waiting');
  expect(run.open[0]!.prompt).toContain('"not today"');
});

test('when the model fails, the reply is kept for a retry', async () => {
  const model = standIn({ ruling: 'settles it', answer: 'now' }).mockRejectedValueOnce(
    new Error('overloaded'),
  );
  const { parley, run } = await replyWith('go ahead', model);
  expect(run.status).toBe('incident');
  expect((await parley.retry(run.id)).output).toMatchObject({ answer: 'now' });
});
