import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { wait } from 'parley-bpmn';
import { saveRecording } from 'parley-bpmn/testing';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

export const day = 86_400_000;

/** Two builds side by side, a called approval with a deadline, and a condition on what was built. */
export const deploy = definitions(
  process(
    'Deploy',
    '<startEvent id="s"/><callActivity id="Approve" calledElement="Approval"/><exclusiveGateway id="Big" default="Big_Small"/>',
    nodes('parallelGateway', 'split join'),
    nodes('task', 'Build Scan'),
    nodes('endEvent', 'Large Small'),
    flows('s>split>Build>join>Approve>Big>Small', 'split>Scan>join'),
    flow('Big', 'Large', { when: '=size > 100' }),
  ),
  process('Approval', '<startEvent id="a"/><task id="Ask"/><endEvent id="z"/>', flows('a>Ask>z')),
);

export function deployHandlers({ prompt = 'Ship it?', calls = [] as string[] } = {}) {
  const step = (name: string, isLate: boolean, output: object) => async () => {
    calls.push(name);
    if (isLate) await setImmediate();
    return output;
  };
  return {
    Deploy: {
      Build: step('Build', true, { size: 150, last: 'Build' }),
      Scan: step('Scan', false, { last: 'Scan' }),
    },
    Approval: {
      Ask: ({ data, notify }) => {
        calls.push('Ask');
        notify(`Asking for ${data.owner}`);
        return wait({ prompt: `For ${data.owner}\n${prompt}\nThanks`, deadline: 'P30D' });
      },
    },
  };
}

/** A run that waits for its approval. */
export async function deploying(options = {}) {
  const folder = scratch({ 'deploy.bpmn': deploy });
  const diagram = join(folder, 'deploy.bpmn');
  const clock = manualClock();
  const calls: string[] = [];
  const setup = { diagrams: [diagram], handlers: deployHandlers({ calls }), clock, ...options };
  const parley = await parleyWith(setup);
  const run = await parley.start('Deploy', { input: { owner: 'ops@example.org' }, key: 'release-1' });
  return {
    parley,
    run,
    clock,
    calls,
    folder,
    setup,
    edit: (change: (xml: string) => string) => writeFileSync(diagram, change(deploy)),
    async save(redact?: string[]) {
      const file = join(folder, 'run.jsonl');
      await saveRecording(file, await parley.journal(run.id), { redact });
      return file;
    },
  };
}
