import type { Entry } from '../../../api/entry.ts';
import type { Parley } from '../../../api/parley.ts';
import { formatJournal } from '../../../journal/journal-file.ts';
import { describerOf } from '../../../present/describer.ts';
import { defineCommand } from '../arguments/command.ts';
import { runArgument, storeOption } from '../arguments/options.ts';
import { flag } from '../arguments/parameters.ts';
import { redacted, redactOption } from '../arguments/redaction.ts';
import { existingStore } from '../arguments/store-target.ts';
import { aborted, untilStopped } from '../core/stop-signal.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit, usageError } from '../output/exit-status.ts';
import { dim, indented, print } from '../output/terminal.ts';
import { timeOfDay } from '../output/time-words.ts';

export const journal = defineCommand({
  parameters: {
    ...runArgument,
    follow: flag('--follow', 'keep showing entries as they come, until the run finishes'),
    ...redactOption,
    ...storeOption,
    json: flag('--json', 'print the entries as JSON Lines: a journal file'),
  },
  examples: ['parley journal RUN --follow', 'parley journal RUN --json > run.jsonl'],
  action: ({ run, follow, redact, store, json }, host) =>
    withEngine(host, { store: existingStore(store) }, async (engine) => {
      const { parley } = engine;
      if (follow && redact.length > 0)
        throw usageError('expected --redact only without --follow: it needs the whole journal.');
      const entries = await parley.journal(run);
      const describe = json ? undefined : await describerOf(engine, entries);
      const show = describe ? (entry: Entry) => showSentence(entry, describe(entry)) : showLine;
      redacted(entries, redact).forEach(show);
      if (follow && !entries.some(isLast)) await followRun(parley, run, entries.length, show);
      return exit.ok;
    }),
});

const isLast = (entry: Entry): boolean => entry.type === 'finished';

function showLine(entry: Entry): void {
  print(formatJournal([entry]).trimEnd());
}

function showSentence(entry: Entry, sentence: string): void {
  const [first, ...rest] = sentence.split('\n');
  print(dim(`${String(entry.seq).padStart(4)}  ${timeOfDay(entry.at)}  `), first);
  if (rest.length > 0) print(indented(rest.join('\n'), ' '.repeat(8)));
}

function followRun(parley: Parley, run: string, after: number, show: (entry: Entry) => void): Promise<void> {
  return untilStopped(async (stop) => {
    const finished = new AbortController();
    const listen = (entry: Entry): void => {
      show(entry);
      if (isLast(entry)) finished.abort();
    };
    const unsubscribe = parley.subscribe(run, listen, { after });
    await Promise.race([aborted(stop), aborted(finished.signal)]);
    unsubscribe();
  });
}
