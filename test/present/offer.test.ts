import { wait, type Question } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { answerFrom, offerOf, type Entered } from '../../engine/present/offer.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';

const xml = definitions(process('P', nodes('startEvent', 's'), nodes('task', 'a'), flows('s>a')));
const options = [{ id: 'now' }, { id: 'tonight' }];
const open = { options, card: { question: 'When?', other: true } };
const ownSchema = { options, schema: { type: 'object' } };

test.for<[string, Partial<Question>, Entered, object | undefined]>([
  ['a pick', open, { pick: 'now' }, { text: 'now' }],
  ['own words', { options }, { words: 'Sunday' }, { text: 'Sunday' }],
  ['something else', open, { words: 'Sunday' }, { text: 'Sunday', other: true }],
  ['words beside a pick', open, { pick: 'now', words: 'if quiet' }, { text: 'now\nif quiet' }],
  ['a form that says false', { form: { type: 'boolean' } }, { data: false }, { data: false }],
  ['a decline', open, { declines: true, words: ' ', data: 1 }, { declined: true }],
  ['a decline with its reason', open, { declines: true, words: 'No' }, { declined: true, text: 'No' }],
  ['blank words', open, { words: ' \n' }, undefined],
  ["a question's own schema", ownSchema, { data: { at: 3 } }, { at: 3 }],
  ['a decline where none is on offer', ownSchema, { declines: true }, undefined],
])('what %s comes to is what the run takes', async ([, question, entered, output]) => {
  const parley = await parleyOn(xml, {
    handlers: { P: { a: () => wait({ prompt: 'When?', ...question }) } },
  });
  const run = await parley.start('P');
  const answer = answerFrom(offerOf(run.open[0]!), entered);
  expect(answer).toStrictEqual(output && { output });
  if (answer) expect((await parley.complete(run.id, 'a', answer)).status).toBe('ended');
});

test("an unnamed branch is shown by its target's name, and can be chosen by it unless two have that name", async () => {
  const ends =
    '<endEvent id="e1" name="Pay it"/><endEvent id="e2" name="Refuse"/><endEvent id="e3" name="Refuse"/>';
  const ways = ['s>which>e1', 'which>e2', 'which>e3'].map((chain) => flows(chain));
  const parley = await parleyOn(
    definitions(process('P', nodes('startEvent', 's'), nodes('exclusiveGateway', 'which'), ends, ...ways)),
  );
  const { id, open: requests } = await parley.start('P');
  expect(offerOf(requests[0]!)).toMatchObject({
    branches: [
      { target: 'Pay it', alias: 'Pay it' },
      { target: 'Refuse', alias: 'e2' },
      { target: 'Refuse', alias: 'e3' },
    ],
  });
  await expect(parley.complete(id, 'which', { choice: 'Refuse' })).rejects.toThrow('fits several flows');
  expect((await parley.complete(id, 'which', { choice: 'pay  IT' })).end).toBe('e1');
});
