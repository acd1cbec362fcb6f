import type { Entry } from '../../api/entry.ts';
import type { Observer } from '../../machine/execution-context.ts';
import { thawState } from '../../machine/snapshot.ts';
import { emptyState, type Request } from '../../machine/state.ts';
import { acceptInput } from '../../runtime/actor/acceptance.ts';
import { LiveRun } from '../../runtime/actor/live-run.ts';
import type { RunRepository } from '../../runtime/actor/run-repository.ts';
import { Scheduler } from '../../runtime/actor/scheduler.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { CoverageTracker } from '../../runtime/offline/coverage.ts';
import { OfflineJobs } from '../../runtime/offline/offline-jobs.ts';
import { completing } from '../../runtime/operations/complete.ts';
import { sending } from '../../runtime/operations/send.ts';
import { ParleyError } from '../../values/errors.ts';
import { toJson } from '../../values/json.ts';
import type { MoveStep } from '../moves/moves-file.ts';
import type { InputGenerator, DataNeed } from './input-generator.ts';
import { withData, type PathStep } from './path-step.ts';

/** Where some steps lead. */
export interface Position {
  readonly steps: readonly PathStep[];
  readonly now: number;
  readonly passed: ReadonlySet<string>;
  /** The entries that each stretch of the path added. */
  readonly journal: readonly (readonly Entry[])[];
  readonly seq: number;
  /** Requests that go on with the data that they have, since no step could bring other. */
  readonly waived: readonly string[];
}

export interface Arrival extends Position {
  readonly run: LiveRun;
}

/** A position from which the search goes on, with its state frozen. */
export interface FrozenPosition extends Position {
  readonly state: string;
}

/** Makes moves as `parley run --moves` would, on copies of a run that no store ever sees. */
export class PathRunner {
  readonly coverageTracker = new CoverageTracker();
  /** The files that preconditions ask for, which are taken to be there. */
  readonly checks = new Set<Request['node']>();
  /** Whether each position keeps its journal, and the ids that it has passed. */
  keepsPast = false;
  readonly #repository: RunRepository;
  readonly #deployment: Deployment;
  readonly #generator: InputGenerator;
  readonly #clock: { time: number };
  readonly #began: number;

  constructor(
    repository: RunRepository,
    deployment: Deployment,
    generator: InputGenerator,
    clock: { time: number },
  ) {
    this.#repository = repository;
    this.#deployment = deployment;
    this.#generator = generator;
    this.#clock = clock;
    this.#began = clock.time;
  }

  /** Where a step leads: one place for each candidate at data that is needed on the way. `undefined` is a dead end. */
  async arrivals(from: FrozenPosition | undefined, step: PathStep): Promise<(Arrival | undefined)[]> {
    return this.#waiving(from, [...(from?.steps ?? []), step], from?.waived ?? []);
  }

  async #outcomes(
    from: FrozenPosition | undefined,
    steps: readonly PathStep[],
    waived: readonly string[],
    reached: Arrival | DataNeed | undefined,
  ): Promise<(Arrival | undefined)[]> {
    if (reached === undefined) return [];
    if ('run' in reached) return [reached];
    const { request, candidates, isMissing } = reached;
    const missing = (need: DataNeed): string => JSON.stringify(Object.keys(need.candidates[0] ?? {}));
    for (let at = steps.length - 1; at >= reached.from; at--) {
      if (steps[at]!.carriesTo === undefined) continue;
      const found: (Arrival | undefined)[] = [];
      const base = at === steps.length - 1 ? from : undefined;
      const absent: (readonly PathStep[])[] = [];
      for (const candidate of candidates) {
        const patched = steps.with(at, withData(steps[at]!, candidate));
        const next = await this.#walk(base, patched, waived);
        if (next && 'run' in next && isTurnedAway(next.run, request)) continue;
        const isBack = next && !('run' in next) && next.request.id === request.id;
        // A call drops an optional field that is null, so that candidate arrives as no value at all.
        if (isBack && Object.values(candidate).includes(null)) {
          absent.push(patched);
          continue;
        }
        const isUnmet = isBack && missing(next) === missing(reached);
        if (isUnmet || Object.keys(candidate).every((name) => steps[at]!.chosen?.includes(name))) break;
        found.push(...(await this.#outcomes(base, patched, waived, next)));
      }
      if (found.length === 0) continue;
      for (const patched of absent)
        found.push(...(await this.#waiving(base, patched, [...waived, request.id])));
      return found;
    }
    if (isMissing && request.purpose !== 'condition') {
      this.#generator.cannot(
        request,
        'it needs data that no step before it could be made to bring. Give that in the input.',
      );
      return [undefined];
    }
    return this.#waiving(from, steps, [...waived, request.id]);
  }

  async #waiving(
    from: FrozenPosition | undefined,
    steps: readonly PathStep[],
    waived: readonly string[],
  ): Promise<(Arrival | undefined)[]> {
    return this.#outcomes(from, steps, waived, await this.#walk(from, steps, waived));
  }

  /** Makes those of the steps that `from` has not made. It gives nothing if one of them is refused. */
  async #walk(
    from: FrozenPosition | undefined,
    steps: readonly PathStep[],
    waived: readonly string[],
  ): Promise<Arrival | DataNeed | undefined> {
    const deployment = this.#deployment;
    const passed = new Set(from?.passed);
    const observer: Observer = (process, part) => {
      this.coverageTracker.observer(process, part);
      if (this.keepsPast) passed.add(part.id);
    };
    this.#clock.time = from?.now ?? this.#began;
    const state = from
      ? thawState(from.state, deployment.modelIndex)!
      : emptyState('explored', undefined, this.#began);
    const run = new LiveRun(deployment, state, observer);
    run.seq = from?.seq ?? 0;
    for (let at = from?.steps.length ?? 0; at < steps.length; at++) {
      try {
        await this.#make(run, steps[at]!.move);
      } catch (thrown) {
        if (thrown instanceof ParleyError) return undefined;
        throw thrown;
      }
      const need = await this.#settle(run, steps.slice(0, at + 1), waived);
      if (need) return need;
    }
    const journal = this.keepsPast ? [...(from?.journal ?? []), run.unsaved] : [];
    return { run, steps, waived, passed, journal, seq: run.seq, now: this.#clock.time };
  }

  async #make(run: LiveRun, move: MoveStep): Promise<void> {
    const { start, startAt, input, advanceMs, signal, payload, request, output, choice, error } = move;
    const deployment = this.#deployment;
    if (start !== undefined) {
      const accepted = acceptInput(
        deployment,
        deployment.process(start),
        toJson(input ?? {}, 'the input', 'INVALID_INPUT'),
      );
      run.append(
        {
          type: 'started',
          run: run.state.id,
          ...deployment.pinned,
          startAt,
          input: accepted,
        },
        this.#clock.time,
      );
    } else if (advanceMs !== undefined) {
      this.#clock.time += advanceMs;
    } else if (request !== undefined && !run.state.requests.has(request)) {
      throw new ParleyError('NOT_OPEN', request);
    } else {
      await (
        signal === undefined
          ? completing(this.#repository, request, { output, choice, error })
          : sending(this.#repository, { signal, payload })
      )(run);
    }
  }

  /** Lets the run come to rest, unless it first needs data that it does not have. */
  async #settle(
    run: LiveRun,
    steps: readonly PathStep[],
    waived: readonly string[],
  ): Promise<DataNeed | undefined> {
    const now = this.#clock.time;
    let need: DataNeed | undefined;
    const checks: Request[] = [];
    const scheduler = new Scheduler(run, (request) => {
      if (request.purpose === 'check') return checks.push(request) > 0;
      if (!waived.includes(request.id)) need ??= this.#generator.needAt(request, steps, now);
      return need !== undefined;
    });
    const jobs = new OfflineJobs(run);
    for (let isBusy = true; isBusy && need === undefined;) {
      isBusy = !scheduler.toRest() || checks.length > 0;
      for (const { id, node, isOpen } of checks.splice(0)) {
        this.checks.add(node);
        if (isOpen) run.append({ type: 'resolved', request: id, resolver: 'engine' }, now);
      }
      isBusy = (await jobs.runClaimable(scheduler, now)) || isBusy;
    }
    return need;
  }
}

/** Whether a call on the way to a request has refused its input: a candidate for that request is then no finding. */
function isTurnedAway({ state }: LiveRun, { flowScope }: Request): boolean {
  return [...state.requests.values()].some(
    ({ purpose, incident, node }) =>
      purpose === 'call' && incident && flowScope.instance.callers.some(({ element }) => element === node.id),
  );
}
