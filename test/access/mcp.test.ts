import { describe, expect, test } from 'vitest';
import { connectHere, revisions } from '../mcp/client.ts';
import { flow, flows, nodes } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { agent, beginningWith, contract, forPeople, person, task, zeebe } from './drawing.ts';

const diagramsOf = (xml: string) => [scratch({ 'p.bpmn': xml })];
const start = { process: 'P', subject: 'x' };

test.for([forPeople, zeebe('assignee="ana"')])(
  'the gate refuses, and so does completing: %s',
  async (inner) => {
    const { call, refused } = await connectHere({ diagrams: diagramsOf(beginningWith(task('A', inner))) });
    const { instance, hint, open } = await call('workflow_start', start);
    expect([hint, open[0].answerWith]).toEqual([expect.stringContaining('for a person'), expect.anything()]);
    expect(await call('workflow_gate', { instance, activity: 'A', actor: 'ana' })).toMatchObject({
      allowed: false,
      reason: expect.stringContaining('not for the agent "ana"'),
    });
    const { error } = await refused('workflow_complete', { instance, node: 'A', actor: 'ana' });
    expect(error.code).toBe('WRONG_ANSWERER');
  },
);

describe.for(revisions)('on %s', (revision) => {
  test("a person's task and choice each open a picker, and are recorded as the person's", async () => {
    const gateway = `<exclusiveGateway id="G">${forPeople}</exclusiveGateway>${nodes('endEvent', 'Yes No')}`;
    const ways = flows('A>G') + flow('G', 'Yes', { name: 'Ship' }) + flow('G', 'No', { name: 'Hold' });
    const { call, parley } = await connectHere({
      revision,
      diagrams: diagramsOf(beginningWith(task('A', zeebe('assignee="ana"')) + gateway + ways)),
      pick({ requestedSchema: { properties } }) {
        const held = properties.choice?.oneOf.find(({ title }: { title: string }) => title === 'Hold');
        return {
          action: 'accept',
          content: held ? { choice: held.const as string } : ({ done: 'yes' } as Record<string, string>),
        };
      },
    });
    const { instance, end } = await call('workflow_start', start);
    const steps = (await parley.journal(instance)).filter((entry) => entry.type === 'resolved').slice(0, 2);
    expect([end, ...steps.map(({ by }) => by)]).toEqual(['No', person('ana'), { kind: 'person' }]);
  });

  test.for([
    { action: 'accept', content: {} },
    { action: 'accept', content: { done: 'no' } },
    { action: 'cancel' },
  ])('a picker that gives %j does nothing, even a trusted one', async (picked) => {
    const diagrams = diagramsOf(beginningWith(task('A', forPeople)));
    const { call } = await connectHere({
      revision,
      diagrams,
      picker: 'trusted',
      pick: () => picked as never,
    });
    expect(await call('workflow_start', start)).toMatchObject({
      status: 'waiting',
      remarks: [expect.stringContaining('stays open')],
    });
  });
});

test('with roles, an agent lists, reads and resumes only its own, whatever actor it names', async () => {
  const roles = { legal: ['agent:reviewer'] };
  const { call, refused, parley } = await connectHere({ diagrams: diagramsOf(contract), roles });
  const { id: instance } = await parley.start('P', { key: 'x', by: agent('another') });
  const own = await call('workflow_start', { ...start, subject: 'own' });
  expect((await call('workflow_list')).instances).toMatchObject([{ instance: own.instance }]);
  expect((await call('workflow_gate', { instance: own.instance, activity: 'A' })).allowed).toBe(false);
  for (const [tool, given] of [
    ['workflow_start', start],
    ['workflow_next', { instance, data: true }],
    ['workflow_gate', { instance, activity: 'A' }],
    ['workflow_complete', { instance, node: 'A', actor: 'reviewer' }],
    ['workflow_retry', { instance }],
    ['ask', { instance }],
  ] as const)
    expect(await refused(tool, given), tool).toEqual({
      error: { code: 'FORBIDDEN', message: expect.any(String) },
    });
});
