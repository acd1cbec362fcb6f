import type { Context, DiscussionInput, DiscussionRecord } from 'parley-bpmn';

type Step = Context<{ version: string; Ask: { output: DiscussionRecord } }>;

const question = ({ data }: Step): DiscussionInput => ({
  question: `Ship ${data.version}?`,
  askedOf: { kind: 'person', id: 'release-manager' },
  options: [
    { id: 'ship', label: 'Ship it' },
    { id: 'hold', label: 'Hold it back' },
  ],
  deadline: 'P2D',
});

export const handlers = {
  Deploy: {
    Ask: { input: question },
    Ship: ({ data, notify }: Step) => notify(`${data.version} is on its way.`),
    Shipped: ({ data }: Step) => ({ version: data.version, approvedBy: data.Ask.output.answeredBy }),
  },
};
