import type { Parley, Run } from '../../index.ts';
import type { Host, Values } from './command.ts';
import { exitStatusOf, type ExitStatus } from './exit-status.ts';
import type { Resumption } from './next-commands.ts';
import { watchNotes, type Notes } from './notes.ts';
import { jsonOption, loadOptions, outOption, storeOption } from './options.ts';
import { checkOut, writeRecord } from './record-output.ts';
import { headline, runView } from './run-view.ts';
import { existingStore } from './store-target.ts';
import { print, printJson, tell } from './terminal.ts';
import { withParley } from './with-parley.ts';

/** The options of every command that moves a stored run. */
export const moveOptions = { ...outOption, ...loadOptions, ...storeOption, ...jsonOption };

/** Makes one move on a stored run, and shows what came of it. */
export async function moveRun(
  host: Host,
  values: Values<typeof moveOptions> & { readonly run: string },
  move: (parley: Parley, notes: Notes) => Promise<Run>,
): Promise<ExitStatus> {
  const setup = { ...values, store: existingStore(values.store) };
  await checkOut(values.out);
  return withParley(host, setup, async (parley) => {
    const notes = watchNotes(parley, values.run, (await parley.journal(values.run)).length);
    return showOutcome(await move(parley, notes).finally(() => notes.finish()), setup);
  });
}

/** Once a run has ended, standard output carries its record alone, as it does for `parley run`. */
export async function showOutcome(
  run: Run,
  from: Resumption & { readonly json: boolean },
): Promise<ExitStatus> {
  if (from.json) {
    printJson(run);
  } else if (run.status === 'ended') {
    tell(headline(run));
    printJson(run.output ?? null);
  } else {
    print(runView(run, from));
  }
  await writeRecord(run, from.out);
  return exitStatusOf(run);
}
