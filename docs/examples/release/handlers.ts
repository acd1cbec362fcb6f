import { BpmnError, type Bindings, type Context, type DiscussionInput } from 'parley-bpmn';

type Asked = {
  end: string;
  output: { answer?: string; determinedBy?: string; answeredBy: { kind: string } };
};
type Release = {
  version: string;
  changes: string[];
  failingTests?: string[];
  artifact: string;
  notes: string;
  A_AskApproval: Asked;
  A_AskRollout: Asked;
};
type Step = Context<Release>;

const approvalQuestion = ({ data }: Step): DiscussionInput => ({
  question: `Ship ${data.version}?`,
  askedOf: { kind: 'person', id: 'release-manager' },
  known: [
    { fact: 'All tests pass', source: data.artifact },
    { fact: data.notes, source: 'the release notes' },
  ],
  options: [
    { id: 'ship', label: 'Ship it', hardToUndo: 'Customers will have installed it' },
    { id: 'hold', label: 'Hold it back', cost: 'The fixes wait for the next release' },
  ],
  ifUnsettled: 'The release is held.',
  deadline: 'P2D',
  moreQuestions: 1,
});

// A rollout can be changed later, so this question may have a default. The approval may not.
const rolloutQuestion = ({ data }: Step): DiscussionInput => ({
  question: `How should ${data.version} be rolled out?`,
  askedOf: { kind: 'person', id: 'release-manager' },
  options: [
    { id: 'canary', label: 'To 5% first', cost: 'Takes a day longer' },
    { id: 'everyone', label: 'To everyone at once' },
  ],
  recommend: { option: 'canary', why: 'a fault would reach few customers' },
  default: { option: 'canary', statedIn: 'the release policy' },
  deadline: 'PT4H',
});

export const handlers = {
  Process_Release: {
    A_Build: ({ data }: Step) => ({ artifact: `app-${data.version}.tgz` }),
    A_WriteNotes: ({ data }: Step) => ({ notes: data.changes.join('; ') }),
    A_Test: ({ data }: Step) => {
      if (data.failingTests?.length) throw new BpmnError('TESTS_FAILED', data.failingTests.join(', '));
    },
    A_AskApproval: { input: approvalQuestion },
    A_AskRollout: { input: rolloutQuestion },
    A_Deploy: {
      attempts: 3,
      timeout: 600_000,
      // A real deployment would pass `idempotencyKey` on, so that a second attempt does no harm.
      handler: ({ data, notify }: Step) => notify(`${data.artifact} is on its way.`),
    },
    End_Released: ({ data }: Step) => ({
      version: data.version,
      approvedBy: data.A_AskApproval.output.answeredBy,
      rollout: data.A_AskRollout.output.answer,
      rolloutWas: data.A_AskRollout.output.determinedBy,
    }),
  },
} satisfies Bindings['handlers'];

export const schemas = {
  Process_Release: {
    input: {
      type: 'object',
      required: ['version', 'changes'],
      properties: { version: { type: 'string' }, changes: { type: 'array', items: { type: 'string' } } },
    },
    records: {
      End_Released: {
        type: 'object',
        required: ['version', 'approvedBy', 'rollout'],
        properties: { rollout: { enum: ['canary', 'everyone'] }, rolloutWas: { enum: ['asked', 'assumed'] } },
      },
    },
  },
} satisfies Bindings['schemas'];
