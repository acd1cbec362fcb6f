import type { Run } from '../../../api/run.ts';
import { labelOf, requestText } from '../../../present/request-text.ts';
import { counted } from '../../../values/wording.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonOption, runArgument, storeOption } from '../arguments/options.ts';
import { flag } from '../arguments/parameters.ts';
import { existingStore } from '../arguments/store-target.ts';
import { commandLine, storeFlags } from '../core/next-commands.ts';
import { statusOf } from '../core/run-view.ts';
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
import { fromNow, when } from '../output/time-words.ts';

export const status = defineCommand({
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
    Subject: run.subject === run.key ? undefined : run.subject,
    Status: statusOf(run),
    Key: run.key,
    Started: when(run.startedAt),
    Moved: when(run.updatedAt),
    End: run.end,
  };
  const { pending = [] } = run;
  const held = pending.flatMap(({ error }) => error ?? []);
  const errors = [
    ...(held.length > 0 || !run.error ? held : [run.error]).map((error) => ['Error', error] as const),
    ...pending.flatMap(({ lastError }) => (lastError ? [['Last error', lastError] as const] : [])),
  ].map(([name, { code, message }]) => [name, `${code}: ${message}`] as const);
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
    ...pending.map((step) => [
      step.error ? '  incident' : '  step',
      labelOf(step),
      dim(step.id),
      counted(step.attempts, 'attempt'),
      step.retryAt ? `again ${fromNow(step.retryAt)}` : step.unclaimedSince && 'no program has taken it up',
    ]),
  ];
  return lines(
    ...table(
      [...Object.entries(facts), ...errors].flatMap(([name, value]) =>
        value === undefined ? [] : [[dim(name), value]],
      ),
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
