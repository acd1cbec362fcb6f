import type { Bindings, Context, DiscussionInput, NextActionVerdict } from 'parley-bpmn';

type Step = Context<{ A_Resolve: { output: NextActionVerdict } }>;

const approvalQuestion = ({ data }: Step): DiscussionInput => {
  const { next_action: proposal, reasons } = data.A_Resolve.output;
  return {
    question: `The proposal is: ${proposal?.note} Shall I?`,
    askedOf: { kind: 'person', id: 'release-manager' },
    known: reasons.map((fact) => ({ fact, source: 'the ledger' })),
    options: [
      { id: 'go', label: 'Go ahead' },
      { id: 'leave', label: 'Leave it' },
    ],
  };
};

const outcome =
  (acted: boolean) =>
  ({ data }: Step) => ({ verdict: data.A_Resolve.output.verdict, acted });

export const handlers = {
  Process_FollowUp: {
    A_AskApproval: { input: approvalQuestion, pure: true },
    // Yours would dispatch the next task here.
    A_Act: ({ data, notify }: Step) => notify(`Acting on: ${data.A_Resolve.output.next_action?.note}`),
    End_Acted: outcome(true),
    End_Left: outcome(false),
    End_NothingProposed: outcome(false),
  },
} satisfies Bindings['handlers'];

// `format: "path"` has the command take the ledger as relative to the input file.
export const schemas = {
  Process_FollowUp: { input: { type: 'object', properties: { ledger: { type: 'string', format: 'path' } } } },
} satisfies Bindings['schemas'];
