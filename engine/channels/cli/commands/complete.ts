import { isQuestion, openAt } from '../../../present/open-requests.ts';
import { isObject } from '../../../values/json.ts';
import { defineCommand } from '../arguments/command.ts';
import { callOptions, runArgument } from '../arguments/options.ts';
import { argument } from '../arguments/parameters.ts';
import { readResolution, resolutionOptions } from '../arguments/resolution.ts';
import { moveOptions, moveRun } from '../core/move-run.ts';
import { checkVoterNamed, personAtTerminal } from '../core/voter.ts';
import { askOnce } from '../interactive/ask-once.ts';
import { running } from '../output/progress.ts';
import { isInteractive } from '../output/terminal.ts';

export const complete = defineCommand({
  details: 'On a terminal it asks for a choice or an output that is needed and not given.',
  parameters: {
    ...runArgument,
    request: argument('<request>', "the request's id, or its element"),
    ...resolutionOptions,
    ...callOptions,
    ...moveOptions,
  },
  examples: [
    `parley complete RUN A_Review --output '{"approved": true}'`,
    'parley complete RUN GW_Risky --choice yes --by person:release-manager',
    'parley complete RUN A_Build --error BUILD_BROKEN',
  ],
  async action(values, host) {
    const { key, wait } = values;
    const { output, choice, error, reason } = await readResolution(values);
    return moveRun(host, values, async (parley, notes) => {
      const run = await parley.get(values.run);
      const meant = openAt(run, values.request);
      checkVoterNamed(host.bundled.bundles, meant, values.request, values.by);
      const lacking =
        (output ?? choice ?? error) === undefined &&
        meant.some((each) => (each.branches ?? each.facts ?? each.schema ?? each.prompt) !== undefined);
      if (lacking && isInteractive())
        return askOnce({ parley, notes, call: { by: values.by, key, wait, reason } }, run, meant);
      const isSilence = meant.some(isQuestion) && isObject(output) && output.silent === true;
      const by = values.by ?? personAtTerminal(meant, isSilence);
      return running(
        parley.complete(run.id, values.request, { output, choice, error, reason, by, key, wait }),
      );
    });
  },
});
