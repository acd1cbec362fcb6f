import { readFileSync } from 'node:fs';
import { BpmnModdle } from 'bpmn-moddle';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { needShared } from '../support/shared.ts';
import {
  discuss,
  harness,
  ourDiagram,
  parleyFor,
  pick,
  play,
  specSchema,
  upstreamDiagram,
  withDefault,
} from './discuss.ts';

async function structureOf(file) {
  const { rootElement } = await new BpmnModdle().fromXML(readFileSync(file, 'utf8'));
  const process = rootElement.rootElements.find(({ $type }) => $type === 'bpmn:Process');
  const describeOne = ({ $type, id, name = '', sourceRef, targetRef }) =>
    sourceRef ? `${id} "${name}" ${sourceRef.id}>${targetRef.id}` : `${id} ${$type}`;
  return {
    id: process.id,
    elements: process.flowElements.map(describeOne).sort(),
    lanes: process.laneSets[0].lanes.map(({ id, name, flowNodeRef }) => [
      id,
      name,
      flowNodeRef.map((node) => node.id).sort(),
    ]),
    undrawn: process.flowElements.filter(
      (element) =>
        !rootElement.diagrams[0].plane.planeElement.some(({ bpmnElement }) => bpmnElement === element),
    ),
  };
}

test('our diagram has the ids, lanes and flows of the upstream one, all drawn', async (context) => {
  needShared(context);
  const ours = await structureOf(ourDiagram);
  expect(ours).toEqual(await structureOf(upstreamDiagram));
  expect(ours.undrawn).toEqual([]);
});

const location = {
  open: ['repositories'],
  askedOf: { kind: 'agent' },
  default: { option: '.', statedIn: 'README' },
};
const stories = [
  [harness, ['either', 'cat-harness'], 'End_Answered'],
  [{ ...harness, undetermined: ['role'] }, ['you install, I choose', '1'], 'End_Answered'],
  [location, [null], 'End_Defaulted'],
  [harness, [null], 'End_Unsettled'],
  [harness, [{ declined: true }], 'End_Unsettled'],
];

test.for([
  ['our', []],
  ['the upstream', [upstreamDiagram]],
])('%s diagram runs through every branch to all three ends', async ([, diagrams], context) => {
  needShared(context);
  const parley = await parleyFor({ diagrams });
  const conforms = specSchema();
  const flows = new Set();
  const steps = new Set();
  for (const [input, replies, end] of stories) {
    const played = await play(parley, input, replies);
    expect(played.run.end).toBe(end);
    expect(conforms(played.record) || conforms.errors).toBe(true);
    for (const flow of played.flows) flows.add(flow);
    for (const step of played.path) if (step.startsWith('A_')) steps.add(step);
  }
  expect(flows).toEqual(new Set(['P4', 'P5', 7, 8, 10, 13, 11, 12, 'P7', 'P8'].map((n) => `SF_HAD_${n}`)));
  expect(steps.size).toBe(13);
});

describe('redrawing a flow changes the run', () => {
  function redrawn(targets: Record<string, string>) {
    let xml = readFileSync(ourDiagram, 'utf8').replace(/<bpmn:(incoming|outgoing)>.*/g, '');
    for (const [flow, target] of Object.entries(targets)) {
      xml = xml.replace(new RegExp(`(id="${flow}".* targetRef=")\\w+`), `$1${target}`);
    }
    return { diagrams: [scratch({ 'discussion.bpmn': xml })] };
  }

  test('"declined" led to the default applies it, as assumed', async () => {
    const { run, record } = await discuss(
      withDefault,
      [{ declined: true }],
      redrawn({ SF_HAD_13: 'A_ApplyDefault' }),
    );
    expect(run.end).toBe('End_Defaulted');
    expect(record).toMatchObject({
      answer: 'lite',
      determinedBy: 'assumed',
      exchange: [{ answered: '[declined]' }],
    });
  });

  test('with no default to apply, that step holds the run', async () => {
    const { run } = await discuss(pick, [{ declined: true }], redrawn({ SF_HAD_13: 'A_ApplyDefault' }));
    expect(run).toMatchObject({ status: 'incident', error: { element: 'A_ApplyDefault' } });
    expect(run.error.message).toContain('expected a default to apply');
  });

  test('"unclear" led to the answer records no guess', async () => {
    const { run } = await discuss(pick, ['either'], redrawn({ SF_HAD_8: 'A_RecordAnswer' }));
    expect(run).toMatchObject({ status: 'incident', error: { element: 'A_RecordAnswer' } });
  });

  test('"unclear" led straight to an end asks no follow-up', async () => {
    const { record, prompts } = await discuss(pick, ['either'], redrawn({ SF_HAD_8: 'End_Unsettled' }));
    expect(prompts).toHaveLength(1);
    expect(record).toMatchObject({ outcome: 'unsettled', stillOpen: ['answer'] });
  });

  test('"declined" led to the follow-up asks again', async () => {
    const { record, prompts } = await discuss(
      pick,
      [{ declined: true }, 'pg'],
      redrawn({ SF_HAD_13: 'A_FollowUp' }),
    );
    expect(prompts[1]).toContain('was declined');
    expect(record.answer).toBe('pg');
  });

  test('a step that is drawn out leaves the message, and a default never stated is not applied', async () => {
    const { run, prompts } = await discuss(withDefault, [null], redrawn({ SF_HAD_3: 'A_PutQuestion' }));
    expect(prompts[0]).toContain('1. PostgreSQL');
    expect(prompts[0]).not.toContain('If you do not answer');
    expect(run.end).toBe('End_Unsettled');
  });
});
