import { expect, test } from 'vitest';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { heard } from '../support/notices.ts';
import { scratch } from '../support/scratch.ts';

const diagram = definitions(
  process(
    'P',
    nodes('startEvent', 'S'),
    '<userTask id="A"><extensionElements><z:assignmentDefinition xmlns:z="http://camunda.org/schema/zeebe/1.0" assignee="=owner"/></extensionElements></userTask>',
    nodes('endEvent', 'E'),
    flows('S>A>E'),
  ),
);

test.each([true, false])(
  'a hook hears of an incident, of the task that its retry opens, and of the end (in time: %s)',
  async (isInTime) => {
    const engine = await engineWith({ diagrams: [scratch({ 'p.bpmn': diagram })] });
    const { parley } = engine;
    const told = () => heard(engine, 'task', 'incident', 'closed', 'finished');
    const { id } = await parley.start('P', { input: { owner: '' } });
    if (isInTime) expect(await told()).toMatchObject([{ type: 'incident', error: { element: 'A' } }]);
    await parley.update(id, { data: { owner: 'buyer' } });
    await parley.retry(id);
    expect(await told()).toMatchObject([{ type: 'task', request: { assignee: 'buyer' } }]);
    const by = { kind: 'person', id: 'buyer' } as const;
    await parley.complete(id, 'A', { by });
    expect(await told()).toMatchObject([
      { type: 'closed', how: 'answered', by },
      { type: 'finished', status: 'ended', end: 'E' },
    ]);
  },
);
