import { defineCommand } from '../command.ts';
import { usageError } from '../exit-status.ts';
import { jsonHelp, objectArgument } from '../json-argument.ts';
import { moveOptions, moveRun } from '../move-run.ts';
import { callOptions, runArgument } from '../options.ts';
import { argument, option, repeated } from '../parameters.ts';
import { running } from '../progress.ts';
import { isInteractive } from '../terminal.ts';
import { askOnce } from '../ask-once.ts';
import { typedBy } from '../sitting.ts';

export const complete = defineCommand({
  name: 'complete',
  summary: 'complete a task, or take a branch',
  details: 'On a terminal it asks for a choice or an output that is needed and not given.',
  parameters: {
    ...runArgument,
    request: argument('<request>', "the request's id, or its element"),
    output: option('--output <json>', jsonHelp("the task's output")),
    choice: repeated('--choice <branch>', "a flow's name or id, or its target's id"),
    error: option('--error <code>', 'end the task with this BPMN error'),
    message: option('--message <text>', "the error's message"),
    reason: option('--reason <text>', 'a remark that the journal keeps'),
    ...callOptions,
    ...moveOptions,
  },
  examples: [
    `parley complete RUN A_Review --output '{"approved": true}'`,
    'parley complete RUN GW_Risky --choice yes --by person:release-manager',
    'parley complete RUN A_Build --error BUILD_BROKEN',
  ],
  async action(values, host) {
    const { message, reason, key, wait } = values;
    if (message !== undefined && values.error === undefined)
      throw usageError('expected --message only with --error.');
    const output = await objectArgument(values.output, '--output');
    const choice = values.choice.length > 1 ? values.choice : values.choice[0];
    const error = values.error === undefined ? undefined : { code: values.error, message };
    return moveRun(host, values, async (parley, notes) => {
      const run = await parley.get(values.run);
      const meant = run.open.filter(({ id, element }) => id === values.request || element === values.request);
      const lacking =
        (output ?? choice ?? error) === undefined &&
        meant.some((each) => (each.branches ?? each.facts ?? each.schema ?? each.prompt) !== undefined);
      if (lacking && isInteractive())
        return askOnce({ parley, notes, call: { by: values.by, key, wait, reason } }, run, meant);
      const by = values.by ?? (isInteractive() ? typedBy(meant[0]) : undefined);
      return running(
        parley.complete(run.id, values.request, { output, choice, error, reason, by, key, wait }),
      );
    });
  },
});
