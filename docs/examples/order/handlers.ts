import type { Bindings } from 'parley-bpmn';

export const handlers: Bindings['handlers'] = {
  Order: {
    A_Invoice: ({ data }) => ({ invoiced: data.cents }),
    A_Ship: () => ({ shipped: true }),
  },
};
