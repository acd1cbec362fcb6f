import { existsSync } from 'node:fs';
import { readJournal } from '../../../journal/journal-file.ts';
import { diagramsOf } from '../../../journal/migrations.ts';
import { parseJson } from '../../../values/read-file.ts';
import type { Reply } from '../../../values/reply.ts';
import { defineCommand } from '../arguments/command.ts';
import { callOptions } from '../arguments/options.ts';
import { argument, option } from '../arguments/parameters.ts';
import { readResolution, resolutionOptions } from '../arguments/resolution.ts';
import { existingStore, storeTarget } from '../arguments/store-target.ts';
import { moveOptions, showOutcome } from '../core/move-run.ts';
import { withEngine } from '../core/with-engine.ts';
import { watchNotes } from '../output/notes.ts';
import { running } from '../output/progress.ts';
import { checkOutputs } from '../output/output-files.ts';
import { checkOut } from '../output/record-output.ts';

export const fork = defineCommand({
  details: 'The steps before that point are not run again. With no answer, the new run rests at the request.',
  parameters: {
    from: argument('<from>', "a stored run's id, or a journal file"),
    at: argument('<request>', "the request's id, or its element"),
    reply: option('--reply <reply>', 'for a question: an option, your own words, or a whole reply as JSON'),
    ...resolutionOptions,
    by: callOptions.by,
    wait: callOptions.wait,
    ...moveOptions,
  },
  examples: [
    'parley fork RUN A_Answer:1 --reply bootstrap',
    `parley fork run.jsonl A_Answer:2 --reply '{"declined": true}'`,
    'parley fork run.jsonl GW_Risky --choice no --diagrams flows/ --handlers handlers.ts',
  ],
  async action(values, host) {
    const { from, at, by, wait } = values;
    const journal = existsSync(from) || /^-$|[\\/.]/.test(from) ? await readJournal(from) : undefined;
    const reply = values.reply?.trimStart().startsWith('{')
      ? (parseJson(values.reply, '--reply') as Reply)
      : values.reply;
    const options = { ...(await readResolution(values)), at, reply, by, wait };
    const diagrams = journal && values.diagrams.length === 0 ? diagramsOf([journal]) : values.diagrams;
    const setup = {
      ...values,
      diagrams,
      store: journal ? storeTarget(values.store) : existingStore(values.store),
    };
    await checkOut(values.out);
    return withEngine(host, setup, async ({ parley }) => {
      checkOutputs();
      const run = await running(parley.fork(journal ?? from, options));
      const entries = await parley.journal(run.id);
      const inherited = entries.findLastIndex(
        (entry) =>
          entry.type === 'opened' &&
          entries[0]?.type === 'started' &&
          entry.request === entries[0].forkedFrom?.request,
      );
      await watchNotes(parley, run.id, inherited + 1).finish();
      return showOutcome(run, setup);
    });
  },
});
