import type { Parley } from '../../../api/parley.ts';
import type { Run } from '../../../api/run.ts';
import type { Party } from '../../../values/party.ts';
import type { Host, Values } from '../arguments/command.ts';
import { allowPathOption, jsonOption, loadOptions, outOption, storeOption } from '../arguments/options.ts';
import { existingStore } from '../arguments/store-target.ts';
import { exitStatusOf, type ExitStatus } from '../output/exit-status.ts';
import { watchNotes, type Notes } from '../output/notes.ts';
import { checkOutputs } from '../output/output-files.ts';
import { receiptsOf, type TellReceipts } from '../output/receipts.ts';
import { checkOut, writeRecord } from '../output/record-output.ts';
import { print, printJson, tell } from '../output/terminal.ts';
import type { Resumption } from './next-commands.ts';
import { headline, runView } from './run-view.ts';
import { withEngine } from './with-engine.ts';

/** The options of every command that moves a stored run. */
export const moveOptions = {
  ...outOption,
  ...loadOptions,
  ...allowPathOption,
  ...storeOption,
  ...jsonOption,
};

/** Makes one move on a stored run, and shows what came of it. */
export async function moveRun(
  host: Host,
  values: Values<typeof moveOptions> & { readonly run: string; readonly by?: Party },
  move: (parley: Parley, notes: Notes) => Promise<Run>,
): Promise<ExitStatus> {
  const setup = { ...values, store: existingStore(values.store) };
  await checkOut(values.out);
  return withEngine(host, setup, async (whole) => {
    checkOutputs();
    const engine = values.by ? whole.as(values.by) : whole;
    const { parley } = engine;
    const before = await engine.lastSeq(values.run);
    const notes = watchNotes(parley, values.run, before);
    const run = await move(parley, notes).finally(() => notes.finish());
    return showOutcome(run, setup, receiptsOf(engine, values.run, before));
  });
}

/** Once a run has ended, standard output carries its record alone, as it does for `parley run`. */
export async function showOutcome(
  run: Run,
  from: Resumption & { readonly json: boolean },
  tellReceipts?: TellReceipts,
): Promise<ExitStatus> {
  // They go before what is to be done next, but after a record, which would push them off the screen.
  if (run.status !== 'ended') await tellReceipts?.();
  if (from.json) {
    printJson(run);
  } else if (run.status === 'ended') {
    tell(headline(run));
    printJson(run.output ?? null);
  } else {
    print(runView(run, from));
  }
  await writeRecord(run, from.out);
  await tellReceipts?.();
  return exitStatusOf(run);
}
