import { BpmnError, wait, type Bindings, type Context } from 'parley-bpmn';

export const handlers = {
  Process_Deploy: {
    A_Build({ data }: Context<{ ref?: string }>) {
      if (data.ref === undefined) throw new BpmnError('NO_REF');
      return { artifact: `${data.ref}.tgz` };
    },
    A_Approve: () => wait({ prompt: 'Ship it?' }),
  },
} satisfies Bindings['handlers'];

export const judges = { Process_Deploy: { GW_Risky: () => 'no' } } satisfies Bindings['judges'];
