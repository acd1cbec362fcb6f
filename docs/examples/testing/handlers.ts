import { wait } from 'parley-bpmn';
import type { Invariants } from 'parley-bpmn/testing';

export const handlers = {
  Process_Refund: {
    A_Ask: {
      pure: true,
      handler: ({ data }) =>
        wait({
          prompt: `${data.customer} would like ${data.amount} euros back.\nShall I refund it?`,
          options: [{ id: 'approve' }, { id: 'refuse' }],
          deadline: 'P30D',
        }),
    },
  },
};

export const judges = {
  Process_Refund: {
    GW_Approved: { pure: true, judge: ({ data }) => (data.text === 'approve' ? 'yes' : 'no') },
  },
};

export const invariants: Invariants = {
  'only an approval is refunded': ({ end, data }) => end !== 'End_Refunded' || data.text === 'approve',
};
