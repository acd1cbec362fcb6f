import type { RememberedDecision } from '../../../api/decisions.ts';
import { decisionLines } from '../../../present/decision-lines.ts';
import { describeParty } from '../../../values/party.ts';
import { defineCommand } from '../arguments/command.ts';
import { jsonOption, party, storeOption, teamOption } from '../arguments/options.ts';
import { argument, flag, option, wholeNumber } from '../arguments/parameters.ts';
import { existingStore, storeOrNone } from '../arguments/store-target.ts';
import { flags, tellMore } from '../core/next-commands.ts';
import { withTeam } from '../core/with-engine.ts';
import { exit, usageError } from '../output/exit-status.ts';
import { bold, dim, oneLine, print, printJson, yellow } from '../output/terminal.ts';
import { fromNow } from '../output/time-words.ts';

export const decisions = defineCommand({
  details: 'These are the answers to questions that were asked with "remember", latest first.',
  parameters: {
    words: argument('[words...]', 'only those that have all these words'),
    scope: option('--scope <scope>', 'only those of this scope'),
    all: flag('--all', 'also those that were replaced or withdrawn'),
    limit: wholeNumber('--limit <count>', 'decisions on a page; 50 if left out'),
    after: option('--after <position>', 'the page after the one that printed this position'),
    export: flag('--export', 'print all that fit as JSON Lines, with their records'),
    withdraw: option('--withdraw <id>', 'withdraw this one, so that its question is asked again'),
    reason: option('--reason <text>', 'why it is withdrawn'),
    by: party('--by <who>', 'who withdraws it; or show only what this party may see'),
    ...teamOption,
    ...storeOption,
    ...jsonOption,
  },
  examples: [
    'parley decisions friday --scope shop',
    'parley decisions --all --export > decisions.jsonl',
    `parley decisions --withdraw ID --by person:release-manager --reason 'The rota has changed'`,
  ],
  async action(values, host) {
    const { words, scope, all, limit, after, withdraw, reason, by, handlers, json } = values;
    const isPaged = (limit ?? after) !== undefined;
    if (withdraw !== undefined) {
      if (words.length > 0 || scope !== undefined || all || isPaged || values.export)
        throw usageError('expected --withdraw with one id, and no search, filter or --export.');
      const withdrawn = await withTeam(host, { store: existingStore(values.store), handlers }, ({ parley }) =>
        parley.withdrawDecision(withdraw, { by, reason }),
      );
      if (json) printJson(withdrawn);
      else showDecision(withdrawn);
      return exit.ok;
    }
    if (reason !== undefined) throw usageError('expected --reason only with --withdraw.');
    if (values.export && isPaged)
      throw usageError('expected --export without --limit and --after: it prints all.');

    const store = storeOrNone(values.store);
    const filter = { search: words.join(' '), scope, all };
    return withTeam(host, { store, handlers, by }, async ({ parley }) => {
      if (values.export) {
        for await (const lines of decisionLines((paging) => parley.decisions({ ...filter, ...paging })))
          if (lines !== '') print(lines.trimEnd());
        return exit.ok;
      }
      const page = await parley.decisions({ ...filter, limit, after });
      if (json) printJson(page);
      else if (page.decisions.length === 0) print('No decisions.');
      else page.decisions.forEach(showDecision);
      if (page.next !== undefined && !json)
        tellMore('decisions', words, flags({ scope, by, handlers, limit, after: page.next, all }), { store });
      return exit.ok;
    });
  },
});

function showDecision(decision: RememberedDecision, index = 0): void {
  const { id, status, scope, questionId, question, answer, answeredBy, at, run, withdrawn } = decision;
  if (index > 0) print('');
  print(dim(id), '  ', bold(oneLine(question)));
  print(`  ${oneLine(answer)}, by ${describeParty(answeredBy)}, ${fromNow(at)}`);
  print(dim(`  scope ${oneLine(scope)}, id ${oneLine(questionId)}, run ${run}`));
  if (status === 'replaced') print(yellow('  Replaced by a later answer.'));
  if (withdrawn) {
    const who = withdrawn.by ? ` by ${describeParty(withdrawn.by)},` : '';
    print(
      yellow(
        `  Withdrawn${who} ${fromNow(withdrawn.at)}${withdrawn.reason ? `: ${oneLine(withdrawn.reason)}` : '.'}`,
      ),
    );
  }
}
