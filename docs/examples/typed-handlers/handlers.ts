import { z } from 'zod';
import type { Handlers, Judges } from './flows.ts';

const input = z.object({ ref: z.string().refine((ref) => !ref.includes('..'), 'expected one ref') });
const built = z.object({ artifact: z.string() });

export const schemas = {
  Process_Deploy: { input, outputs: { A_Build: built }, records: { End_Held: built, End_Ready: built } },
};

type Data = z.input<typeof input>;

export const handlers: Handlers<Data> = {
  Process_Deploy: { A_Build: ({ data }) => ({ artifact: `${data.ref}.tar` }) },
};

export const judges: Judges<Data> = {
  Process_Deploy: { GW_Risky: ({ data }) => (data.ref === 'main' ? 'yes' : 'no') },
};
