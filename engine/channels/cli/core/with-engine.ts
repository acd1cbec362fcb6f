import type { Engine } from '../../../api/engine.ts';
import type { ParleyOptions } from '../../../api/parley.ts';
import { createEngine } from '../../../runtime/create-engine.ts';
import { pureBundles, pureOnly } from '../../../runtime/deployment/pure-only.ts';
import { loadReadable } from '../../../runtime/deployment/readable-definitions.ts';
import { standardErrorLogger } from '../../../runtime/deployment/settings.ts';
import { flushBeforeDying } from '../../../runtime/telemetry/flush-telemetry.ts';
import { ParleyError } from '../../../values/errors.ts';
import { hasCode } from '../../../values/has-code.ts';
import type { Party } from '../../../values/party.ts';
import type { Host, Values } from '../arguments/command.ts';
import type { allowPathOption, loadOptions } from '../arguments/options.ts';
import { loadHandlers, type HandlersModule } from './user-module.ts';

/** The values of `loadOptions`, and where runs are: `store` is a target by now, and none means memory. */
export type Setup = Partial<Values<typeof loadOptions & typeof allowPathOption>> &
  Pick<ParleyOptions, 'store' | 'clock' | 'schedules'> & {
    readonly pure?: boolean;
    readonly skipsUnreadable?: boolean;
  };

/** Opens an engine as the command line describes it, and closes it however `use` ends. */
export async function withEngine<T>(
  host: Host,
  setup: Setup,
  use: (engine: Engine, module: HandlersModule) => Promise<T>,
): Promise<T> {
  const { options, module } = await loadSetup(host, setup);
  const bundled = setup.pure ? pureBundles(host.bundled) : host.bundled;
  const engine = await createEngine(options, bundled, setup.skipsUnreadable ? loadReadable : undefined).catch(
    (cause: unknown) => {
      if (!hasCode(cause, 'INVALID_BINDING') || setup.diagrams?.length) throw cause;
      const message = `${cause.message}\nTo bind handlers to a process of your own, load it with --diagrams.`;
      throw new ParleyError(cause.code, message, cause.details, { cause });
    },
  );
  if (engine.services.telemetry) flushBeforeDying();
  try {
    return await use(engine, module);
  } finally {
    await engine.parley.close();
  }
}

/** For a command that runs no handler, and so takes from the module only who may do what. */
export async function withTeam<T>(
  host: Host,
  { store, handlers, by }: Pick<Setup, 'store' | 'handlers'> & { readonly by?: Party },
  use: (engine: Engine) => Promise<T>,
): Promise<T> {
  const { roles, authorize, people } = (await loadHandlers(handlers, host)).options;
  const engine = await createEngine({ store, roles, authorize, people }, host.bundled);
  try {
    return await use(by ? engine.as(by) : engine);
  } finally {
    await engine.parley.close();
  }
}

/** The options for `createParley` that the command line describes. */
export async function loadSetup(
  host: Host,
  setup: Setup,
): Promise<{ options: ParleyOptions; module: HandlersModule }> {
  const { diagrams, missingCalls, missedCycles, schedules, allowedPaths, logLevel, store, clock } = setup;
  const module = await loadHandlers(setup.handlers, host);
  const logger = logLevel && standardErrorLogger(logLevel);
  const options = {
    ...module.options,
    diagrams,
    missingCalls,
    missedCycles,
    schedules,
    allowedPaths,
    store,
    clock,
    logger,
  };
  return { options: setup.pure ? pureOnly(options) : options, module };
}
