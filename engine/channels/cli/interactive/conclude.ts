import type { Engine } from '../../../api/engine.ts';
import { isFinal, type Run } from '../../../api/run.ts';
import { formatJournal } from '../../../journal/journal-file.ts';
import { redacted } from '../arguments/redaction.ts';
import { storeTarget } from '../arguments/store-target.ts';
import type { Resumption } from '../core/next-commands.ts';
import { headline, runView } from '../core/run-view.ts';
import { writeOutput } from '../output/output-files.ts';
import type { TellReceipts } from '../output/receipts.ts';
import { writeRecord } from '../output/record-output.ts';
import { printJson, tell } from '../output/terminal.ts';

/**
 * Shows or keeps the run, and writes its record and its journal. Each is tried, whichever fails: any one of them may
 * be all that is left of the answers.
 */
export async function conclude(
  engine: Engine,
  run: Run,
  setup: Resumption & { readonly journal?: string; readonly redact: readonly string[] },
  seen: ReadonlySet<string>,
  tellReceipts: TellReceipts,
): Promise<void> {
  const show = async (): Promise<void> => {
    if (run.status === 'ended') {
      printJson(run.output ?? null);
      return tellReceipts();
    }
    const store = storeTarget(setup.store);
    if (!isFinal(run.status) && setup.store === undefined) {
      await engine.copyRuns({ to: store, runs: [run.id] }).catch((thrown: unknown) => {
        tell(headline(run), ' It could not be kept.');
        throw thrown;
      });
    }
    await tellReceipts();
    tell(runView(run, { ...setup, store }, { seen }));
  };
  const { journal, out } = setup;
  const results = await Promise.allSettled([
    show(),
    writeRecord(run, out),
    journal === undefined
      ? undefined
      : engine.parley
          .journal(run.id)
          .then((entries) =>
            writeOutput(journal, '--journal', formatJournal(redacted(entries, setup.redact))),
          ),
  ]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}
