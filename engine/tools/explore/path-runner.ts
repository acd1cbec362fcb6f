import type { Entry } from '../../api/entry.ts';
import type { Observer } from '../../machine/execution-context.ts';
import type { Request, State } from '../../machine/state.ts';
import { acceptInput } from '../../runtime/actor/acceptance.ts';
import { waitingFor } from '../../runtime/actor/catches.ts';
import type { LiveRun } from '../../runtime/actor/live-run.ts';
import { timeoutOf } from '../../runtime/actor/scheduler.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { CoverageTracker } from '../../runtime/offline/coverage.ts';
import {
  OfflineRun,
  passCheck,
  type OfflineOptions,
  type OfflineResolver,
} from '../../runtime/offline/offline-run.ts';
import type { VirtualClock } from '../../runtime/offline/virtual-clock.ts';
import { acceptAnswer } from '../../runtime/operations/complete.ts';
import { ParleyError } from '../../values/errors.ts';
import { toJson, type JsonObject } from '../../values/json.ts';
import type { MoveStep } from '../moves/moves-file.ts';
import type { InputGenerator, DataNeed } from './input-generator.ts';
import { withData, type PathStep } from './path-step.ts';

/** Where a path of steps leads. */
export interface Position {
  readonly steps: readonly PathStep[];
  readonly now: number;
  /** The ids of the elements and flows that tokens have passed. */
  readonly passed: ReadonlySet<string>;
  /** The entries that each stretch of the path added. */
  readonly journal: readonly (readonly Entry[])[];
  readonly seq: number;
  /** Requests that go on with the data that they have, since no step could bring other. */
  readonly waived: readonly string[];
}

/** A position that has just been reached, with its run at rest. */
export interface Arrival extends Position {
  readonly run: LiveRun;
}

/** A position from which the search goes on. */
export interface SavedPosition extends Position {
  readonly copyState: () => State;
}

/**
 * Makes a path's moves as `parley run --moves` would, on an offline copy of the run.
 *
 * A step is first made with as little data as will do. If the engine then comes to a condition that reads `amount`,
 * and no step has brought that, the run is stopped there with a `DataNeed`. The path is run again for each
 * candidate value, with `amount` put into the latest step that can bring it. So one step may lead to many positions.
 */
export class PathRunner {
  readonly coverageTracker = new CoverageTracker();
  /** The files that preconditions ask for, which are taken to be there. */
  readonly checks = new Set<Request['node']>();
  /** Whether each position keeps its journal, and the ids that it has passed. */
  keepsPast = false;
  readonly #deployment: Deployment;
  readonly generator: InputGenerator;
  readonly #clock: VirtualClock;
  readonly #began: number;

  constructor(deployment: Deployment, generator: InputGenerator, clock: VirtualClock) {
    this.#deployment = deployment;
    this.generator = generator;
    this.#clock = clock;
    this.#began = clock.now();
  }

  /** Another runner, whose coverage and gaps are not this one's. */
  withOwnAccounts(): PathRunner {
    this.#clock.set(this.#began);
    const other = new PathRunner(this.#deployment, this.generator.withOwnAccounts(), this.#clock);
    other.keepsPast = this.keepsPast;
    return other;
  }

  hasSeenAllOf({ coverageTracker: theirs, generator }: PathRunner): boolean {
    const ours = this.coverageTracker;
    const parts = this.#deployment.processes.flatMap(({ nodes, flows }) => [
      ...nodes.values(),
      ...flows.values(),
    ]);
    return (
      parts.every((part) =>
        theirs.hasPassed(part) ? ours.hasPassed(part) : !theirs.hasReached(part) || ours.hasReached(part),
      ) &&
      [...generator.gaps].every((gap) => this.generator.gaps.has(gap)) &&
      (!generator.lacksCarrier || this.generator.lacksCarrier)
    );
  }

  /** Where a step leads: one position for each candidate for the data that is needed on the way. `undefined` is a dead end. */
  async arrivals(from: SavedPosition | undefined, step: PathStep): Promise<(Arrival | undefined)[]> {
    return this.#follow(from, [...(from?.steps ?? []), step], from?.waived ?? []);
  }

  async #follow(
    from: SavedPosition | undefined,
    steps: readonly PathStep[],
    waived: readonly string[],
  ): Promise<(Arrival | undefined)[]> {
    return this.#outcomes(from, steps, waived, await this.#run(from, steps, waived));
  }

  /** The positions that come of what `#run` gave. If that is a need, each earlier step is tried as its source. */
  async #outcomes(
    from: SavedPosition | undefined,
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
      // `from` lies before the last step only. To change an earlier one, the path is run from its start.
      const base = at === steps.length - 1 ? from : undefined;
      const absent: (readonly PathStep[])[] = [];
      for (const candidate of candidates) {
        const patched = steps.with(at, withData(steps[at]!, candidate));
        const next = await this.#run(base, patched, waived);
        if (next === undefined) this.generator.noteLackOfCarrier(steps);
        if (next && 'run' in next && isRefusedByCall(next.run, request)) continue;
        const stillNeeds = next && !('run' in next) && next.request.id === request.id;
        // A call drops an optional field that is null, so that candidate arrives as no value at all.
        if (stillNeeds && Object.values(candidate).includes(null)) {
          absent.push(patched);
          continue;
        }
        // This step's data does not get to the request, or has been chosen for another condition already.
        const isUnmet = stillNeeds && missing(next) === missing(reached);
        if (isUnmet || Object.keys(candidate).every((name) => steps[at]!.chosen?.includes(name))) break;
        found.push(...(await this.#outcomes(base, patched, waived, next)));
      }
      if (found.length === 0) continue;
      for (const patched of absent)
        found.push(...(await this.#follow(base, patched, [...waived, request.id])));
      return found;
    }
    this.generator.noteLackOfCarrier(steps);
    if (isMissing && request.purpose !== 'condition') {
      this.generator.cannot(
        request,
        'it needs data that no step before it could be made to bring. Give that in the input.',
      );
      return [undefined];
    }
    return this.#follow(from, steps, [...waived, request.id]);
  }

  /** Makes those of the steps that `from` has not made. It gives nothing if one of them is refused. */
  async #run(
    from: SavedPosition | undefined,
    steps: readonly PathStep[],
    waived: readonly string[],
  ): Promise<Arrival | DataNeed | undefined> {
    const clock = this.#clock;
    const passed = new Set(from?.passed);
    const observer: Observer = (instance, part, how) => {
      this.coverageTracker.observer(instance, part, how);
      if (this.keepsPast) passed.add(part.id);
    };
    let made = from?.steps ?? [];
    let need: DataNeed | undefined;
    // From the first request that lacks data, all are held.
    const resolver: OfflineResolver = (request) => {
      if (request.purpose === 'check') {
        this.checks.add(request.node);
        return passCheck;
      }
      if (!waived.includes(request.id)) need ??= this.generator.needAt(request, made, clock.now());
      return need ? 'hold' : 'proceed';
    };
    const options = { resolver, clock, observer };

    clock.set(from?.now ?? this.#began);
    let offline = from && this.#resume(from, options);
    for (const step of steps.slice(made.length)) {
      try {
        if (step.fires !== undefined) fire(offline!, step.fires);
        else if (offline) makeMove(offline, step.move);
        else offline = this.#start(step.move, options);
      } catch (thrown) {
        if (thrown instanceof ParleyError) return undefined;
        throw thrown;
      }
      made = [...made, step];
      await offline!.settle();
      if (need) return need;
    }
    const { run } = offline!;
    const journal = this.keepsPast ? [...(from?.journal ?? []), run.unsaved] : [];
    return { run, steps, waived, passed, journal, seq: run.seq, now: clock.now() };
  }

  #start({ start, startAt, input = {} }: MoveStep, options: OfflineOptions): OfflineRun {
    const deployment = this.#deployment;
    const accepted = acceptInput(
      deployment,
      deployment.process(start!),
      toJson(input, 'the input', 'INVALID_INPUT'),
    );
    const header = { type: 'started', run: 'explored', process: start!, startAt, input: accepted } as const;
    return OfflineRun.start(deployment, header, options);
  }

  #resume(from: SavedPosition, options: OfflineOptions): OfflineRun {
    const offline = new OfflineRun(this.#deployment, from.copyState(), options);
    offline.run.seq = from.seq;
    return offline;
  }
}

function fire(offline: OfflineRun, id: string): void {
  const request = offline.run.state.requests.get(id);
  if (request === undefined) throw new ParleyError('NOT_OPEN', `nothing waits for ${id}.`);
  offline.append(timeoutOf(request));
}

/** It throws if the move is refused. */
function makeMove(offline: OfflineRun, move: MoveStep): void {
  const { advanceMs, signal, payload, request: id, output = payload, choice, error } = move;
  if (advanceMs !== undefined) return offline.wait(advanceMs);
  const { run, clock } = offline;
  const { deployment, state } = run;
  const requests =
    signal === undefined ? [state.requests.get(id!) ?? []].flat() : waitingFor(run, 'signal', signal);
  if (requests.length === 0) throw new ParleyError('NOT_OPEN', `nothing waits for ${id ?? signal}.`);
  const { replySize } = deployment.settings.limits;
  const sent = toJson({ output, choice, error }, 'the answer', 'INVALID_OUTPUT', replySize) as JsonObject;
  for (const request of requests)
    if (request.isOpen)
      offline.answer(request, acceptAnswer(deployment, request, sent, undefined, clock.now()));
}

/** Whether a call on the way to a request has refused its input. That is the candidate's fault, and no finding. */
function isRefusedByCall({ state }: LiveRun, { flowScope }: Request): boolean {
  return [...state.requests.values()].some(
    ({ purpose, incident, node }) =>
      purpose === 'call' && incident && flowScope.instance.callers.some(({ element }) => element === node.id),
  );
}
