import type { Handlers, Judges } from './flows.ts';

type Data = { readonly ref: string };

export const handlers: Handlers<Data> = {
  Process_Deploy: { A_Build: ({ data }) => ({ artifact: `${data.ref}.tar` }) },
};

export const judges: Judges<Data> = {
  Process_Deploy: { GW_Risky: ({ data }) => (data.ref === 'main' ? 'yes' : 'no') },
};
