import { isQuestion, openAt } from '../../../present/open-requests.ts';
import { readText } from '../../../values/read-file.ts';
import type { Reply } from '../../../values/reply.ts';
import { defineCommand } from '../arguments/command.ts';
import { checkStandardInputReadOnce, jsonArgument, jsonHelp } from '../arguments/json-argument.ts';
import { callOptions, runArgument } from '../arguments/options.ts';
import { argument, flag, option } from '../arguments/parameters.ts';
import { moveOptions, moveRun } from '../core/move-run.ts';
import { checkVoterNamed, personAtTerminal, withoutOthersVotes } from '../core/voter.ts';
import { askOnce } from '../interactive/ask-once.ts';
import { usageError } from '../output/exit-status.ts';
import { running } from '../output/progress.ts';
import { isInteractive } from '../output/terminal.ts';

export const answer = defineCommand({
  details: 'On a terminal, leave the reply out to see the question and pick.',
  parameters: {
    ...runArgument,
    text: argument('[reply]', 'an option, your own words, or - for standard input'),
    data: option('--data <json>', jsonHelp('a structured answer')),
    other: flag('--other', 'the reply is meant as an answer outside the options'),
    decline: flag('--decline', 'decline to answer; the reply, if any, says why'),
    silent: flag('--silent', 'record that no answer came'),
    request: option('--request <id>', 'which question; if that one has closed, the reply is refused'),
    ...callOptions,
    ...moveOptions,
  },
  examples: [
    'parley answer RUN cat-harness --request A_Answer:1',
    `parley answer RUN 'Sunday morning' --other`,
    `parley answer RUN --decline 'Not mine to decide'`,
    'parley answer RUN --data answer.json --by agent:reviewer',
  ],
  async action(values, host) {
    const { request, key, wait } = values;
    checkStandardInputReadOnce(values.text, values.data);
    const text = values.text === '-' ? (await readText('-')).replace(/\r?\n$/, '') : values.text;
    const reply: Reply = {
      ...(text !== undefined && { text }),
      ...(values.data !== undefined && { data: await jsonArgument(values.data, '--data') }),
      ...(values.other && { other: true }),
      ...(values.decline && { declined: true }),
      ...(values.silent && { silent: true }),
    };
    if (values.other && (!text?.trim() || values.decline || values.silent))
      throw usageError(
        '--other: expected the answer in words beside it, and neither --decline nor --silent.',
      );
    const lacking = Object.keys(reply).length === 0;
    // An unset shell variable must not use up the question.
    if ((lacking && !isInteractive()) || (Object.keys(reply).length === 1 && text?.trim() === '')) {
      throw usageError('expected a reply, --data, --decline or --silent, but found none.');
    }
    return moveRun(host, values, async (parley, notes) => {
      const run = await (lacking ? running(parley.next(values.run)) : parley.get(values.run));
      const meant = openAt(run, request).filter(isQuestion);
      const { bundles } = host.bundled;
      checkVoterNamed(bundles, meant, request, values.by);
      if (lacking) {
        const own = values.by ? withoutOthersVotes(bundles, meant, values.by) : meant;
        return askOnce({ parley, notes, call: { by: values.by, key, wait } }, run, own);
      }
      const by = values.by ?? personAtTerminal(meant, values.silent);
      return running(parley.answer(run.id, reply, { request, by, key, wait }));
    });
  },
});
