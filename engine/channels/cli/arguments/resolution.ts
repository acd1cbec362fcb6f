import type { CompleteOptions } from '../../../api/parley.ts';
import { usageError } from '../output/exit-status.ts';
import type { Values } from './command.ts';
import { jsonHelp, objectArgument } from './json-argument.ts';
import { flag, option, repeated } from './parameters.ts';

/** How a task or a choice is resolved from the command line. */
export const resolutionOptions = {
  output: option('--output <json>', jsonHelp("the task's output")),
  choice: repeated('--choice <branch>', "the name or id of a flow or ad-hoc step, or a flow's target"),
  none: flag('--none', 'choose nothing, which ends an ad-hoc sub-process'),
  error: option('--error <code>', 'end the task with this BPMN error'),
  message: option('--message <text>', "the error's message"),
  data: option('--data <json>', jsonHelp("the error's data")),
  reason: option('--reason <text>', 'a remark that the journal keeps'),
};

export async function readResolution(values: Values<typeof resolutionOptions>): Promise<CompleteOptions> {
  const { message, reason } = values;
  for (const name of ['message', 'data'] as const) {
    if (values[name] !== undefined && values.error === undefined)
      throw usageError(`expected --${name} only with --error.`);
  }
  if (values.none && values.choice.length > 0)
    throw usageError('expected --choice or --none, but found both.');
  const data = await objectArgument(values.data, '--data');
  const output = await objectArgument(values.output, '--output');
  const choice = values.none || values.choice.length > 1 ? values.choice : values.choice[0];
  const error = values.error === undefined ? undefined : { code: values.error, message, data };
  return { output, choice, error, reason };
}
