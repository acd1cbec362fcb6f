import type { Reply } from 'parley-bpmn';
import { modelJudge, type JudgeModel, type ModelJudgeOptions } from 'parley-bpmn/agents';
import { parleyWith } from '../support/diagram.ts';
import { rulingsAt } from './stand-in.ts';

export const discussion = 'Process_HumanAgentDiscussion';
export const askedOf = { kind: 'person' };

export const when = {
  question: 'When should I run the migration?',
  options: [
    { id: 'now', label: 'Right now' },
    { id: 'tonight', label: 'Tonight at 02:00' },
  ],
};
export const vague = 'Once the shop has closed, I reckon';
export const tonight = {
  reason: 'The shop is closed at 02:00.',
  choice: 'settles it',
  answer: 'tonight',
  quote: 'Once the shop has closed',
  say: null,
};

export const judgedBy = (model: JudgeModel, options?: ModelJudgeOptions) => ({
  judges: { [discussion]: { GW_WhatCameBack: modelJudge(model, options) } },
});

/** Puts a question and gives one reply. */
export async function discuss(
  question: object,
  reply: string | Reply,
  model: JudgeModel,
  options?: ModelJudgeOptions,
) {
  const parley = await parleyWith(judgedBy(model, options));
  const { id } = await parley.start(discussion, { input: { askedOf, ...question } });
  const run = await parley.answer(id, reply);
  const [ruling] = await rulingsAt(parley, id, 'GW_WhatCameBack');
  return { parley, run, ruling, record: run.output as any, followUp: run.open[0]?.prompt };
}
