import type { Action } from '../api/access.ts';
import { allJournals, type Engine, type HasJournals } from '../api/engine.ts';
import type { CallOptions, Parley, ParleyOptions } from '../api/parley.ts';
import type { Run } from '../api/run.ts';
import { describeRemarks, throwIfAny } from '../model/faults.ts';
import { openStore } from '../store/open-store.ts';
import { deepFreeze } from '../values/json.ts';
import { checkKeys } from '../values/keys.ts';
import { Access } from './actor/access.ts';
import type { Command } from './actor/command.ts';
import { CommitListeners } from './actor/commit-listeners.ts';
import { RunRepository } from './actor/run-repository.ts';
import { Runner } from './actor/runner.ts';
import type { Services } from './actor/services.ts';
import { engineFor } from './caller-engine.ts';
import { Deployments } from './deployment/deployments.ts';
import { loadDefinitions, type Bundled } from './deployment/loaded-definitions.ts';
import { locate } from './deployment/locate.ts';
import { describeProcesses } from './deployment/process-info.ts';
import { remarksOn } from './deployment/remarks.ts';
import { settingsOf } from './deployment/settings.ts';
import { Dispatcher } from './messages/dispatcher.ts';
import { intakeOf } from './messages/intake.ts';
import { Schedules } from './messages/schedules.ts';
import { scheduledStarts } from './messages/timer-starts.ts';
import { cancel } from './operations/cancel.ts';
import { asReply, completing } from './operations/complete.ts';
import { listDecisions, withdrawDecision } from './operations/decisions.ts';
import { getRun, listingVersion, listRuns, pageVersion, timeAgo } from './operations/list.ts';
import { retrying } from './operations/retry.ts';
import { runIds, waitingRuns } from './operations/run-ids.ts';
import { sending } from './operations/send.ts';
import { spaceIn } from './operations/space.ts';
import { start } from './operations/start.ts';
import { acceptAfter, subscribe } from './operations/subscribe.ts';
import { trace } from './operations/trace.ts';
import { tick, work } from './operations/work.ts';
import { workOnce } from './operations/work-once.ts';
import { loadTelemetry } from './telemetry/load-telemetry.ts';

/** `services` is for tests that look inside. Channels are handed only the `Engine`. */
export async function createEngine(
  options: ParleyOptions,
  bundled: Bundled,
  load = loadDefinitions,
): Promise<Engine & { readonly services: Services }> {
  const settings = settingsOf(options);
  const loaded = await load(settings, bundled);
  throwIfAny(loaded.faults);
  const remarks = loaded.definitions.diagrams.flatMap((diagram) => remarksOn(diagram, loaded));
  for (const line of describeRemarks(remarks)) settings.logger().warn(line);
  const timerStarts = await scheduledStarts(loaded);
  const store = await openStore(settings.store, settings.limits);
  const telemetry = await loadTelemetry();
  const deployments = new Deployments(loaded, store);
  const commits = new CommitListeners();
  const runs = new RunRepository(store, deployments, settings, commits);
  const access = new Access({ settings, runs });
  const services: Services = {
    access,
    settings,
    store,
    deployments,
    runs,
    commits,
    telemetry,
    logFailure: (error, run) =>
      settings.logger().error({ run, err: error }, error instanceof Error ? error.message : 'failed'),
  };
  const runner = new Runner(services);
  const dispatcher = new Dispatcher(runner);
  const schedules = new Schedules(runner, timerStarts);
  await schedules.set().catch(async (thrown: unknown) => {
    await store.close();
    throw thrown;
  });
  const intake = intakeOf(dispatcher, schedules);
  const working = new Set<Promise<void>>();
  let closing: Promise<void> | undefined;

  const move = async (
    id: string,
    action: Action,
    command: Command,
    { by, wait }: CallOptions,
  ): Promise<Run> => {
    // Only the command knows which request is meant, so it asks `authorize` itself.
    if (!access.isOpen)
      await open().access.checkRun(by, action, id, action === 'complete' || action === 'pass');
    return (await runner.ask(id, command, wait !== false)).run;
  };
  const open = (): Services => {
    runner.checkOpen();
    return services;
  };

  const parley: Parley & HasJournals = {
    async *[allJournals]() {
      for await (const id of runIds(services)) yield services.runs.journal(id);
    },
    start: (process, given = {}) => start(runner, process, given),
    complete: async (id, request, given = {}) =>
      move(id, 'complete', completing(services, String(request), given), given),
    answer: async (id, reply, { request, ...given } = {}) =>
      move(id, 'complete', completing(services, request, { ...given, output: asReply(reply) }), given),
    send: async (id, given) => move(id, 'send', sending(services, given), given),
    async publish(given) {
      await access.check(given?.by, 'publish', {});
      return (await import('./messages/publish.ts')).publish(dispatcher, given);
    },
    async cancel(id, given = {}) {
      if (!access.isOpen) await open().access.checkRun(given?.by, 'cancel', id);
      return cancel(runner, id, given);
    },
    pass: async (id, given) =>
      move(id, 'pass', (await import('./operations/pass.ts')).passing(services, given), given),
    retry: async (id, given = {}) => move(id, 'retry', retrying(given), given),
    update: async (id, given) =>
      move(id, 'update', (await import('./operations/update.ts')).updating(services, given), given),
    async fork(from, given) {
      await (typeof from === 'string'
        ? open().access.checkRun(given?.by, 'fork', from)
        : access.check(given?.by, 'fork', {}));
      return (await import('./operations/fork.ts')).fork(runner, from, given);
    },
    migrate: async (given = {}) => (await import('./operations/migrate.ts')).migrate(open(), loaded, given),
    next: async (id) => (await runner.ask(id, undefined, true)).run,
    async get(id: string, options?: { readonly data?: boolean }) {
      // `ids.map(parley.get)` passes an index here.
      const given = typeof options === 'object' ? options : {};
      checkKeys(given, ['data'], 'get');
      return getRun(open(), id, given);
    },
    runs: async (filter = {}) => listRuns(open(), filter),
    journal: async (id, { after = 0 } = {}) =>
      (await open().runs.journal(id, acceptAfter(after))).map(deepFreeze),
    trace: async (id) => trace(open(), id),
    subscribe: (id, listener, { after = 0 } = {}) => subscribe(runner, id, listener, acceptAfter(after)),
    decisions: async (filter = {}) => listDecisions(open(), filter),
    withdrawDecision: async (id, given = {}) => withdrawDecision(open(), id, given),
    processes: () => describeProcesses(loaded),
    tick: () => tick(runner, intake),
    async prune(given) {
      checkKeys(given, ['olderThan', 'dryRun'], 'prune');
      const [until, dryRun] = [timeAgo(open(), given.olderThan), given.dryRun === true];
      const count = await store.prune(until, dryRun);
      if (dryRun) return count;
      await dispatcher.prune(until);
      await store.values.clearExpired(settings.clock.now());
      await store.values.prune();
      return count;
    },
    work(given = {}) {
      const done = work(runner, intake, given).finally(() => working.delete(done));
      working.add(done);
      return done;
    },
    close: () =>
      (closing ??= runner
        .close()
        .then(() => Promise.allSettled(working))
        .then(() => store.close())),
  };
  telemetry?.traceCalls(parley);
  const engine: Engine & { readonly services: Services } = {
    parley,
    services,
    as: (by) => engineFor(engine, open, by),
    people: settings.team,
    memberOf: (party) => settings.team.memberOf(party),
    may: (party, action, id) => open().access.allows(party, action, id),
    openTo: (party, run) => access.openTo(party, run),
    bundles: [...loaded.bundles.values()],
    pages: (id, after = 0) => open().runs.pages(id, acceptAfter(after)),
    listingVersion: async (filter, reach) => listingVersion(open(), filter, reach),
    pageVersion: async (filter) => pageVersion(open(), filter),
    lastSeq: async (id) => (await open().runs.head(id)).last,
    unreadable: loaded.unreadable ?? [],
    findRun: async (process, key) => open().store.findByKey(process, key),
    stepsOf: async (id) =>
      open().runs.read(id, ({ deployment }) =>
        deployment.processes.flatMap(({ nodes }) => [...nodes.values()]),
      ),
    async checkForm(id, request, data) {
      const { checkForm } = await import('./operations/check-form.ts');
      return open().runs.read(id, (run) => checkForm(run, request, data));
    },
    async locatorFor(header) {
      const deployment = await services.deployments.forRun(header);
      return (request) => {
        const { process, node, calls } = locate(deployment, request);
        const callee = node?.callee === undefined ? undefined : deployment.callee(node);
        return { process, node, callee, caller: calls.at(-1)?.process };
      };
    },
    space: (name) => spaceIn(open(), name),
    waitingRuns: (movedSince) => waitingRuns(open(), movedSince),
    worker: () => store.registerWorker(),
    isAlive: (worker) => store.isAlive(worker),
    now: () => settings.clock.now(),
    log: () => settings.logger(),
    workOnce: (given) => workOnce(runner, intake, given),
    copyRuns: async (given) => (await import('./operations/copy.ts')).copyRuns(services, given),
  };
  return engine;
}
