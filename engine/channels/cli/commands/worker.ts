import { withoutPassword } from '../../../values/store-address.ts';
import { defineCommand } from '../arguments/command.ts';
import {
  allowPathOption,
  jsonOption,
  loadOptions,
  schedulesOption,
  storeOption,
  workOptions,
} from '../arguments/options.ts';
import { flag, option, wholeNumber } from '../arguments/parameters.ts';
import { siteOf, urlOption } from '../arguments/site.ts';
import { storeTarget } from '../arguments/store-target.ts';
import { openHealthPort } from '../core/health-port.ts';
import {
  channelOptions,
  lackOfAccounts,
  prepareChannels,
  withChannels,
  withOneRound,
} from '../core/posting-channels.ts';
import { headline } from '../core/run-view.ts';
import { untilStopped } from '../core/stop-signal.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit } from '../output/exit-status.ts';
import { running } from '../output/progress.ts';
import { lines, print, printJson, tell, warn } from '../output/terminal.ts';

export const worker = defineCommand({
  details:
    "It hands each question and note to the handlers module's onNotice. SIGTERM or Ctrl-C stops it cleanly.",
  parameters: {
    ...workOptions,
    healthPort: wholeNumber('--health-port <port>', 'answer /healthz and /readyz on this port', 0),
    healthHost: option('--health-host <address>', 'where that port listens; 127.0.0.1 if left out'),
    once: flag('--once', 'do what is due now, list the runs that moved, and exit'),
    ...schedulesOption,
    ...channelOptions,
    ...urlOption,
    ...loadOptions,
    ...allowPathOption,
    ...storeOption,
    ...jsonOption,
  },
  examples: [
    'parley worker --diagrams flows/ --handlers handlers.ts',
    'parley worker --once --store runs.db',
  ],
  async action(values, host) {
    const store = storeTarget(values.store);
    const openChannels = await prepareChannels(host, values);
    return withEngine(host, { ...values, store }, async (engine, module) => {
      const { parley } = engine;
      const { onNotice, notices } = module;
      const site = onNotice && siteOf(store, values.url);
      const hook = { onNotice, notices, url: site?.origin, secret: site?.secret };
      const lack = lackOfAccounts(values, module.options.people);
      if (lack) warn(lack);
      if (values.once) {
        await withOneRound(openChannels(engine, { stop: new AbortController().signal }), async () => {
          const moved = await running(engine.workOnce({ concurrency: values.concurrency, ...hook }));
          if (values.json) printJson({ runs: moved });
          else print(moved.length === 0 ? 'Nothing was due.' : lines(...moved.map(headline)));
        });
        return exit.ok;
      }
      await untilStopped(async (signal) => {
        const grace = values.grace === undefined ? undefined : values.grace * 1000;
        signal.addEventListener('abort', () => tell('Stopping once the steps in flight finish.'));
        const { healthPort: port, healthHost = '127.0.0.1' } = values;
        const health =
          port === undefined
            ? undefined
            : await openHealthPort(parley, { host: healthHost, port, stop: signal });
        if (health) tell(`Health is at ${health.url}/healthz, and readiness at ${health.url}/readyz.`);
        tell(`Working on ${withoutPassword(store)}. Ctrl-C stops.`);
        await withChannels(openChannels(engine, { stop: signal }), () =>
          parley.work({ signal, concurrency: values.concurrency, grace, ...hook }),
        ).finally(() => health?.close());
      });
      return exit.ok;
    });
  },
});
