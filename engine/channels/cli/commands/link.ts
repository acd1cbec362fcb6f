import { isDoable } from '../../../api/request-kinds.ts';
import type { OpenRequest, Run } from '../../../api/run.ts';
import type { Link } from '../../../api/web.ts';
import { isQuestion, openAt } from '../../../present/open-requests.ts';
import { addresseeOf } from '../../../values/audience.ts';
import { ParleyError } from '../../../values/errors.ts';
import { describeParty } from '../../../values/party.ts';
import { listOf, show } from '../../../values/wording.ts';
import { defineCommand } from '../arguments/command.ts';
import { byOption, duration, jsonOption, storeOption } from '../arguments/options.ts';
import { argument, option } from '../arguments/parameters.ts';
import { siteOf, tokenHolder, urlOption } from '../arguments/site.ts';
import { existingStore } from '../arguments/store-target.ts';
import { commandLine, storeFlags } from '../core/next-commands.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit, usageError } from '../output/exit-status.ts';
import { print, printJson, tell } from '../output/terminal.ts';
import { when } from '../output/time-words.ts';

export const link = defineCommand({
  details:
    'With a run, the link opens its question and nothing else. Without one, it opens all that parley serve has.',
  parameters: {
    run: argument('[run]', "the run's id"),
    request: option('--request <id>', 'which question, task or choice, where several are open'),
    ...byOption,
    expires: duration(
      '--expires <age>',
      "how long it works (if left out, 7 days for a question's, else for ever)",
    ),
    ...urlOption,
    ...storeOption,
    ...jsonOption,
  },
  examples: [
    'parley link RUN --by person:release-manager --expires 12h',
    'parley link --by agent:reviewer --json',
  ],
  async action({ run, request, by, expires, url, json, ...values }, host) {
    if (run === undefined && request !== undefined) throw usageError('--request: expected a run as well.');
    const store = existingStore(values.store);
    const site = siteOf(store, url);
    const web = await host.web();
    let made: Link;
    if (run === undefined) made = web.signInLink(site, tokenHolder(by), expires);
    else {
      const found = await withEngine(host, { store }, ({ parley }) => parley.get(run));
      const meant = requestIn(found, request);
      if (!(by ?? addresseeOf(meant))?.id) {
        throw usageError('a link answers as one named person. Name them with --by person:ID.');
      }
      made = web.questionLink(site, found.id, meant, { by, expires });
    }
    if (json) printJson(made);
    else {
      print(made.url);
      const until = made.expires === undefined ? '' : `, until ${when(made.expires)}`;
      tell(
        `Whoever has it ${run === undefined ? 'signs in' : 'answers'} as ${describeParty(made.by)}${until}. To end it: `,
        commandLine('revoke', [made.id], storeFlags({ store })),
      );
    }
    return exit.ok;
  },
});

function requestIn(run: Run, name: string | undefined): OpenRequest {
  const { id, open, status } = run;
  const possible = open.filter(isDoable);
  const usual = possible.some(isQuestion) ? possible.filter(isQuestion) : possible;
  const meant = name === undefined ? usual : openAt(run, name).filter(isDoable);
  if (meant.length === 1) return meant[0]!;
  const ids = listOf((meant.length > 0 ? meant : possible).map((each) => each.id));
  const problem =
    possible.length === 0
      ? `nothing is open to answer: the run is ${status}`
      : `${meant.length === 0 ? `${show(name)} is not open` : 'several requests are open'}. Name ${ids} with --request`;
  throw new ParleyError('UNKNOWN_REQUEST', `run ${id}: ${problem}.`, { run: id });
}
