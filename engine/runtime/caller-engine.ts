import type { Engine } from '../api/engine.ts';
import type { Parley } from '../api/parley.ts';
import { ParleyError } from '../values/errors.ts';
import type { Json } from '../values/json.ts';
import { describeParty, type Party } from '../values/party.ts';
import type { Services } from './actor/services.ts';
import { listDecisions } from './operations/decisions.ts';
import { listingVersion, listRuns, pageVersion } from './operations/list.ts';

/**
 * The engine as one caller has it: each read is checked, and each move is made in their name. Nothing is spread
 * from `engine`, so the compiler asks who may use each method that is added to it.
 */
export function engineFor(engine: Engine, open: () => Services, by: Party): Engine {
  const { parley } = engine;
  const mayRead = (run: string): Promise<void> => open().access.checkRun(by, 'read', run);
  const reading =
    <Rest extends unknown[], Result>(read: (run: string, ...rest: Rest) => Promise<Result>) =>
    async (run: string, ...rest: Rest): Promise<Result> => {
      await mayRead(run);
      return read(run, ...rest);
    };
  const never = (): never => {
    throw new ParleyError('FORBIDDEN', `only the program itself may do this, and not ${describeParty(by)}.`);
  };

  const limited: Parley = {
    start: (process, given) => parley.start(process, { by, ...given }),
    complete: (run, request, given) => parley.complete(run, request, { by, ...given }),
    answer: (run, reply, given) => parley.answer(run, reply, { by, ...given }),
    send: (run, given) => parley.send(run, { by, ...given }),
    publish: (given) => parley.publish({ by, ...given }),
    cancel: (run, given) => parley.cancel(run, { by, ...given }),
    pass: (run, given) => parley.pass(run, { by, ...given }),
    retry: (run, given) => parley.retry(run, { by, ...given }),
    update: (run, given) => parley.update(run, { by, ...given }),
    fork: (from, given) => parley.fork(from, { by, ...given }),
    async migrate(given) {
      for (const run of given?.runs ?? never()) await open().access.checkRun(by, 'migrate', run);
      return parley.migrate(given);
    },
    get: reading((run, given?: { readonly data?: boolean }) => parley.get(run, given)),
    next: reading((run) => parley.next(run)),
    journal: reading((run, given?: { readonly after?: number }) => parley.journal(run, given)),
    trace: reading((run) => parley.trace(run)),
    runs: async (filter = {}) => listRuns(open(), filter, by),
    decisions: async (filter = {}) => listDecisions(open(), filter, by),
    withdrawDecision: (id, given) => parley.withdrawDecision(id, { by, ...given }),
    subscribe(run, listener, given) {
      if (open().access.isOpen) return parley.subscribe(run, listener, given);
      let isStopped = false;
      const subscribed = mayRead(run)
        .then(() =>
          isStopped ? undefined : parley.subscribe(run, (entry) => isStopped || listener(entry), given),
        )
        .catch(() => undefined);
      return () => {
        isStopped = true;
        void subscribed.then((stop) => stop?.());
      };
    },
    processes: () => parley.processes(),
    tick: never,
    work: never,
    prune: never,
    close: never,
  };
  return {
    parley: limited,
    bundles: engine.bundles,
    unreadable: engine.unreadable,
    people: engine.people,
    as: (other) => engine.as(other),
    memberOf: (party) => engine.memberOf(party),
    may: (party, action, run) => engine.may(party, action, run),
    openTo: (party, run) => engine.openTo(party, run),
    async *pages(run, after) {
      await mayRead(run);
      yield* engine.pages(run, after);
    },
    listingVersion: async (filter, reach) => listingVersion(open(), filter, reach, by),
    pageVersion: async (filter) => pageVersion(open(), filter, by),
    lastSeq: reading((run) => engine.lastSeq(run)),
    stepsOf: reading((run) => engine.stepsOf(run)),
    checkForm: reading((run, request: string, data: Json) => engine.checkForm(run, request, data)),
    async findRun(process, key) {
      const run = await engine.findRun(process, key);
      if (run !== undefined) await mayRead(run);
      return run;
    },
    locatorFor: (header) => engine.locatorFor(header),
    // Its values are not by run. Whoever shows one has to ask `may` about the run that it came from.
    space: (name) => engine.space(name),
    now: () => engine.now(),
    log: () => engine.log(),
    waitingRuns: never,
    worker: never,
    isAlive: never,
    workOnce: never,
    copyRuns: never,
  };
}
