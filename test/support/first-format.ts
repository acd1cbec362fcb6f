import type { Parley } from 'parley-bpmn';

/** Starts `P` as a run of journal format 1. `at` is a request that is open at its start. */
export async function startInFirstFormat(parley: Parley, at: string) {
  const [header, ...rest] = await parley.journal((await parley.start('P')).id);
  return parley.fork([{ ...header!, format: 1 }, ...rest] as never, { at });
}
