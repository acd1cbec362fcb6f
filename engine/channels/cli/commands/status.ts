import type { Run } from '../../../api/run.ts';
import { labelOf, requestText } from '../../../present/request-text.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonOption, runArgument, storeOption } from '../arguments/options.ts';
import { flag } from '../arguments/parameters.ts';
import { existingStore } from '../arguments/store-target.ts';
import { commandLine, storeFlags } from '../core/next-commands.ts';
import { colouredStatus } from '../core/run-view.ts';
import { withEngine } from '../core/with-engine.ts';
import { exitStatusOf } from '../output/exit-status.ts';
import {
  cyan,
  dim,
  jsonText,
  lines,
  oneLine,
  print,
  printJson,
  table,
  type Text,
} from '../output/terminal.ts';
import { counted, fromNow, when } from '../output/time-words.ts';

export const status = defineCommand({
  name: 'status',
  summary: 'show a run as it is stored',
  details: "It moves nothing. The exit status is the run's.",
  parameters: {
    ...runArgument,
    data: flag('--data', "also show the run's data"),
    ...storeOption,
    ...jsonOption,
  },
  examples: ['parley status RUN', 'parley status RUN --json'],
  async action(values, host) {
    const store = existingStore(values.store);
    const run = await withEngine(host, { store }, ({ parley }) =>
      parley.get(values.run, { data: values.data }),
    );
    if (values.json) printJson(run);
    else print(statusView(run, store));
    return exitStatusOf(run);
  },
});

function statusView(run: Run, store: string): Text {
  const facts = {
    Run: run.id,
    Process: run.process,
    Status: colouredStatus(run.status),
    Key: run.key,
    Started: when(run.startedAt),
    Moved: when(run.updatedAt),
    End: run.end,
    Error: run.error && `${run.error.code}: ${run.error.message}`,
  };
  const steps = [
    ...run.open.map((request) => {
      const { kind, dueAt } = requestText(request);
      return [
        `  ${kind}`,
        labelOf(request),
        dim(request.id),
        request.lane && oneLine(request.lane),
        dueAt && `due ${fromNow(dueAt)}`,
      ];
    }),
    ...(run.pending ?? []).map((step) => [
      '  step',
      labelOf(step),
      dim(step.id),
      counted(step.attempts, 'attempt'),
      step.retryAt && `again ${fromNow(step.retryAt)}`,
    ]),
  ];
  return lines(
    ...table(
      Object.entries(facts).flatMap(([name, value]) => (value === undefined ? [] : [[dim(name), value]])),
    ),
    steps.length > 0 &&
      lines('\nOpen:', ...table(steps), [
        '\nWhat can be done: ',
        cyan(commandLine('next', [run.id], storeFlags({ store }))),
      ]),
    run.data !== undefined && `\nData:\n${jsonText(run.data)}`,
    run.output !== undefined && `\nRecord:\n${jsonText(run.output)}`,
  );
}
