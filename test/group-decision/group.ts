import type { GroupDecisionRecord, ParleyOptions, Party, Reply, Run } from 'parley-bpmn';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, parleyWith, process } from '../support/diagram.ts';

export const group = 'Process_GroupDecision';
export const hour = 3_600_000;

export const person = (id: string): Party => ({ kind: 'person', id });

export const ship = {
  id: 'ship',
  question: 'Ship it?',
  options: [{ id: 'ship' }, { id: 'hold', label: 'Hold it' }, { id: 'stop' }],
  askedOf: ['ana', 'ben', 'cy'].map(person),
};

export const askedIn = ({ open }: Run) => open.map(({ askedOf }) => askedOf?.id);

export const votersIn = ({ output }: Run) =>
  (output as GroupDecisionRecord).votes.map(({ answeredBy }) => answeredBy.id);

/** Starts a group decision, and gives each of `replies` as the word of the person of that name. */
export async function vote(
  input: object,
  replies: Record<string, string | null | Reply> = {},
  options: ParleyOptions = {},
) {
  const clock = manualClock();
  const parley = await parleyWith({ clock, ...options });
  let run = await parley.start(group, { input: { ...ship, ...input } });
  for (const [name, reply] of Object.entries(replies))
    run = await parley.answer(run.id, reply, { by: person(name) });
  return { parley, run, clock };
}

/** After the task `prepare` it calls the group, and ends at `shipped` or `held`. */
export const release = definitions(
  process(
    'Release',
    '<startEvent id="start"/><userTask id="prepare"/>',
    `<callActivity id="decide" name="Decide on it" calledElement="${group}"/><userTask id="announce"/>`,
    '<exclusiveGateway id="agreed" default="agreed_held"/><endEvent id="shipped"/><endEvent id="held"/>',
    flows('start>prepare>decide>announce>agreed>held'),
    flow('agreed', 'shipped', { when: '=decide.end = "End_Agreed"' }),
  ),
);
