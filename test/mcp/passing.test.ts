import { describe, expect, test } from 'vitest';
import { connectHere, question, revisions } from './client.ts';

const deputy = { kind: 'person', id: 'deputy' } as const;

test("an agent passes on its own question, and not a person's", async () => {
  const { parley, call, refused } = await connectHere();
  const askOf = async (kind: string) =>
    (await parley.start('Process_HumanAgentDiscussion', { input: { ...question, askedOf: { kind } } })).id;
  const passing = { node: 'A_Answer', to: deputy };
  const persons = await refused('workflow_pass', { instance: await askOf('person'), ...passing });
  expect(persons).toMatchObject({ error: { code: 'WRONG_ANSWERER' } });
  const instance = await askOf('agent');
  await call('workflow_pass', { instance, ...passing });
  expect((await parley.get(instance)).open).toMatchObject([
    { askedOf: deputy, passed: { by: { kind: 'agent' } } },
  ]);
});

describe.for(revisions)('on revision %s', (revision) => {
  test("what a picker gives after its question was passed on is not the new addressee's word", async () => {
    const pick = async () => {
      const [run] = (await parley.runs()).runs;
      await parley.pass(run!.id, { to: deputy });
      return { action: 'accept' as const, content: { option: 'eu' } };
    };
    const { parley, call } = await connectHere({ revision, pick });
    const { instance } = await call('ask', question);
    expect((await parley.get(instance)).open).toMatchObject([{ id: 'A_Answer:1', askedOf: deputy }]);
  });
});
