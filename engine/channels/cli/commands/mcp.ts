import { resolve } from 'node:path';
import { defaultPatience, type McpOptions } from '../../../api/mcp.ts';
import { messageOf } from '../../../values/errors.ts';
import { describeParty } from '../../../values/party.ts';
import { isUrl, withoutPassword } from '../../../values/store-address.ts';
import { day, second } from '../../../values/written-time.ts';
import { defineCommand } from '../arguments/command.ts';
import { allowPathOption, loadOptions, party, schedulesOption, storeOption } from '../arguments/options.ts';
import { oneOf, option, wholeNumber } from '../arguments/parameters.ts';
import { orTemporary } from '../arguments/secret.ts';
import { pageOf, siteOf, urlOption } from '../arguments/site.ts';
import { storeTarget } from '../arguments/store-target.ts';
import { commandFor, commandLine, flags } from '../core/next-commands.ts';
import { untilStopped } from '../core/stop-signal.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit, onError, usageError } from '../output/exit-status.ts';
import { reserveStandardOutput, standardOutput, tell } from '../output/terminal.ts';

/** Clients kill a server a few seconds after they close its input. */
const graceMilliseconds = 1000;

export const mcp = defineCommand({
  details: "It speaks on standard input and output, and does a worker's job until the client leaves.",
  parameters: {
    cwd: option('--cwd <folder>', 'work in this folder, wherever the client starts the server'),
    patience: wholeNumber(
      '--patience <seconds>',
      `how long a call waits for a person or a handler; ${defaultPatience / second} if left out`,
    ),
    picker: oneOf(
      '--picker <mode>',
      'trusted takes a declined picker as a decline, and a cancelled one as silence; off shows none',
      ['on', 'trusted', 'off'],
    ),
    by: party('--by <who>', 'the agent that the client stands for, whatever name it gives'),
    ...schedulesOption,
    ...urlOption,
    ...loadOptions,
    ...allowPathOption,
    ...storeOption,
  },
  examples: [
    'parley mcp --diagrams flows/ --handlers handlers.ts',
    'parley mcp --cwd /srv/harness --store runs.db',
  ],
  async action(values, host) {
    reserveStandardOutput();
    const { by } = values;
    if (by && (by.kind !== 'agent' || by.id === undefined))
      throw usageError(
        `--by: expected agent:ID, as all that a client sends is an agent's word, but found ${describeParty(by)}.`,
      );
    try {
      process.chdir(values.cwd ?? '.');
    } catch (error) {
      throw usageError(`--cwd: expected a folder, but ${messageOf(error)}.`);
    }
    // The person who answers is in some other folder.
    const target = storeTarget(values.store);
    const store = isUrl(target) ? target : resolve(target);
    const site = siteOf(store, values.url);
    const serve = commandLine('serve', [], flags({ store: withoutPassword(store) }));
    const waysToAnswer: McpOptions['waysToAnswer'] = (run, question) => ({
      command: commandFor(question, run, { store, isForAnotherShell: true })!,
      page: `${pageOf(site, run.id, question.id)} while this runs: ${serve}`,
    });
    const { serveStreams } = await host.mcp();
    return withEngine(host, { ...values, store, skipsUnreadable: true }, (engine, module) =>
      untilStopped(async (stop) => {
        const gone = new AbortController();
        const patience = Math.min(
          values.patience === undefined ? defaultPatience : values.patience * second,
          day,
        );
        const picker = { isTrusted: values.picker === 'trusted', secret: orTemporary(site.secret) };
        const options = {
          input: process.stdin,
          output: standardOutput,
          agent: by,
          version: host.version,
          stop,
          patience,
          picker: values.picker === 'off' ? undefined : picker,
          store: withoutPassword(store),
          waysToAnswer,
          onError,
        };
        // Most clients start a server without their own environment, so a PARLEY_STORE may not have arrived.
        const isDefault = values.store === undefined && !process.env.PARLEY_STORE;
        const why = isDefault ? ', as neither --store nor PARLEY_STORE reached this server' : '';
        tell(`Using the store ${options.store}${why}.`);
        if (process.stdin.isTTY) tell('Waiting for an MCP client on standard input. Ctrl-C stops.');
        await Promise.all([
          serveStreams(engine, options).finally(() => gone.abort()),
          engine.parley.work({
            signal: gone.signal,
            grace: graceMilliseconds,
            onNotice: module.onNotice,
            notices: module.notices,
            url: site.origin,
            secret: site.secret,
          }),
        ]);
        return exit.ok;
      }),
    );
  },
});
