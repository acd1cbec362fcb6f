import type { RunPage } from '../../../api/parley.ts';
import type { Run, RunStatus } from '../../../api/run.ts';
import { labelOf } from '../../../present/request-text.ts';
import { shortLine } from '../../../values/wording.ts';
import { defineCommand } from '../arguments/command.ts';
import { duration, jsonOption, party, storeOption, teamOption } from '../arguments/options.ts';
import { flag, option, repeated, wholeNumber } from '../arguments/parameters.ts';
import { storeOrNone } from '../arguments/store-target.ts';
import { flags, tellMore } from '../core/next-commands.ts';
import { statusOf } from '../core/run-view.ts';
import { withTeam } from '../core/with-engine.ts';
import { exit } from '../output/exit-status.ts';
import { dim, lines, print, printJson, table } from '../output/terminal.ts';
import { fromNow } from '../output/time-words.ts';

export const runs = defineCommand({
  parameters: {
    status: repeated('--status <status>', 'running, waiting, incident, ended, failed, cancelled or stuck'),
    process: option('--process <id>', 'only runs of this process'),
    lane: option('--lane <name>', 'only runs with a task or choice open in this lane'),
    openTo: party('--open-to <who>', 'only runs with something that this party may answer'),
    olderThan: duration('--older-than <age>', 'only runs that have not moved for this long'),
    search: option(
      '--search <words>',
      'only runs with these words in their subject, steps, end, errors or id',
    ),
    needsAttention: flag(
      '--needs-attention',
      'only runs that have gone wrong, or that no program carries on',
    ),
    inbox: flag('--inbox', 'only runs with a task or choice open, nearest deadline first'),
    limit: wholeNumber('--limit <count>', 'runs on a page; 50 if left out'),
    after: option('--after <position>', 'the page after the one that printed this position'),
    by: party('--by <who>', 'show only what this party may see'),
    ...teamOption,
    ...storeOption,
    ...jsonOption,
  },
  examples: ['parley runs --status waiting --older-than 7d', `parley runs --lane 'Release manager' --json`],
  async action(values, host) {
    const { lane, openTo, by, handlers, olderThan, search, needsAttention, inbox, limit, after } = values;
    const store = storeOrNone(values.store);
    const bundle = host.bundled.bundles.find(({ name }) => name === values.process);
    let process = bundle?.process ?? values.process;
    const statuses = values.status.flatMap((each) => each.toLowerCase().split(/\s*,\s*/)) as RunStatus[];
    const status = statuses.length > 0 ? statuses : undefined;
    const page = await withTeam(host, { ...values, store }, async ({ parley }) => {
      // A user's process may have had this id before the bundled one had the name.
      if (bundle?.knownBy && (await parley.runs({ process: bundle.name, limit: 1 })).runs.length > 0)
        process = bundle.name;
      return parley.runs({
        status,
        process,
        lane,
        openTo,
        olderThan,
        search,
        needsAttention,
        inbox,
        limit,
        after,
      });
    });
    if (values.json) {
      printJson(page);
      return exit.ok;
    }
    showPage(page);
    if (page.next !== undefined) {
      const options = flags({
        status,
        process,
        lane,
        'open-to': openTo,
        by,
        handlers,
        search,
        'older-than': olderThan,
        limit,
        after: page.next,
        inbox,
        'needs-attention': needsAttention,
      });
      tellMore('runs', [], options, { store });
    }
    return exit.ok;
  },
});

function showPage(page: RunPage): void {
  if (page.runs.length === 0)
    return print(page.next === undefined ? 'No runs.' : 'None among the runs looked through so far.');
  const rows = page.runs.map((run) => [
    run.id,
    statusOf(run),
    run.process,
    fromNow(run.updatedAt),
    placeOf(run),
    shortLine(run.subject, longestCell),
  ]);
  print(
    lines(
      ...table([['RUN', 'STATUS', 'PROCESS', 'MOVED', 'AT', 'SUBJECT'].map((title) => dim(title)), ...rows]),
    ),
  );
}

const longestCell = 50;

function placeOf({ open, pending = [], end, error }: Run): string {
  const steps = [...open, ...pending].map(labelOf);
  const shown = shortLine(error?.element ?? end ?? steps[0], longestCell) ?? '';
  return steps.length > 1 ? `${shown} (+${steps.length - 1})` : shown;
}
