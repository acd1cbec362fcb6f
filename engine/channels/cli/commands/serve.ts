import { defaultPatience } from '../../../api/mcp.ts';
import { returnPath } from '../../../api/web.ts';
import { defaultHost, defaultPort, isPrivate, publicOrigin } from '../../../values/origin.ts';
import { secretInEnvironment } from '../../../values/secret.ts';
import { withoutPassword } from '../../../values/store-address.ts';
import { defineCommand } from '../arguments/command.ts';
import {
  allowPathOption,
  byOption,
  loadOptions,
  schedulesOption,
  storeOption,
  workOptions,
} from '../arguments/options.ts';
import { option, wholeNumber } from '../arguments/parameters.ts';
import { providerOf, providerOption } from '../arguments/provider.ts';
import { secretFor } from '../arguments/secret.ts';
import { pageOf, tokenHolder, urlOption } from '../arguments/site.ts';
import { storeTarget } from '../arguments/store-target.ts';
import { commandLine, flags, storeFlags } from '../core/next-commands.ts';
import { channelOptions, lackOfAccounts, prepareChannels, withChannels } from '../core/posting-channels.ts';
import { aborted, untilStopped } from '../core/stop-signal.ts';
import { withEngine } from '../core/with-engine.ts';
import { exit, onError, usageError } from '../output/exit-status.ts';
import { cyan, tell, warn } from '../output/terminal.ts';

export const serve = defineCommand({
  details: "It also does a worker's job. SIGTERM or Ctrl-C stops it cleanly.",
  parameters: {
    port: wholeNumber('--port <port>', `${defaultPort} if left out; 0 takes any free port`, 0),
    host: option('--host <address>', `where it listens; ${defaultHost} if left out`),
    ...urlOption,
    ...byOption,
    ...providerOption,
    ...workOptions,
    ...schedulesOption,
    ...channelOptions,
    ...loadOptions,
    ...allowPathOption,
    ...storeOption,
  },
  examples: [
    'parley serve --by person:release-manager',
    'parley serve --diagrams flows/ --handlers handlers.ts --host 0.0.0.0 --url https://parley.example.org',
  ],
  async action(values, host) {
    const { port = defaultPort, concurrency, grace: seconds = 20 } = values;
    const [store, origin, grace] = [storeTarget(values.store), publicOrigin(values.url), seconds * 1000];
    const address = (values.host ?? defaultHost).toLowerCase();
    const by = tokenHolder(values.by);
    const token = secretInEnvironment('PARLEY_TOKEN');
    const secret = secretFor(store);
    const provider = providerOf(values.oidc);
    if (origin === undefined && (address === '0.0.0.0' || address === '::')) {
      throw usageError(
        `--host ${address} does not say by what name people reach the server. Give that with --url.`,
      );
    }
    const web = await host.web();
    const openChannels = await prepareChannels(host, values);
    return withEngine(
      host,
      { ...values, store },
      (engine, { onNotice, notices, options: { roles, authorize, people } }) =>
        untilStopped(async (stop) => {
          secret();
          const options = {
            host: address,
            port,
            origin,
            provider,
            secret,
            now: Date.now,
            version: host.version,
            stop,
            onError,
          };
          const server = await web.startServer(engine, {
            ...options,
            fixed: token ? { token, by } : undefined,
            loadMcp: async (site) =>
              (await host.mcp()).endpoint(engine, {
                version: host.version,
                stop,
                patience: defaultPatience,
                waysToAnswer: (run, question) => ({ page: pageOf(site, run.id, question.id) }),
                onError,
              }),
          });
          const { site } = server;
          tell(`Serving ${withoutPassword(store)} at ${server.address}. Ctrl-C stops.`);
          // Anything but a terminal may be a log, which is no place for a token.
          if (process.stderr.isTTY) tell(`Sign in as ${by.id}: `, cyan(web.signInLink(site, by).url));
          else {
            const given = [...flags({ by, url: site.origin }), ...storeFlags({ store })];
            tell('For a sign-in link: ', commandLine('link', [], given));
          }
          if (provider)
            tell(`People sign in at ${provider.issuer}, which has to allow ${site.origin}${returnPath}.`);
          if (provider && !roles && !authorize) {
            warn(
              'whoever the provider signs in can see and cancel every run. Export "roles" from --handlers.',
            );
          }
          if (!isPrivate(site.origin)) {
            warn(
              'tokens and answers cross the network in the clear. Put an HTTPS proxy in front, and name it with --url.',
            );
          }
          const lack = lackOfAccounts(values, people);
          if (lack) warn(lack);
          await Promise.all([
            withChannels(openChannels(engine, { stop }), () =>
              engine.parley.work({
                signal: stop,
                concurrency,
                grace,
                onNotice,
                notices,
                url: site.origin,
                secret,
              }),
            ),
            aborted(stop).then(() => server.close(grace)),
          ]);
          return exit.ok;
        }),
    );
  },
});
