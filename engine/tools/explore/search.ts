import type { RunError } from '../../api/run.ts';
import { elementIn } from '../../journal/request-id.ts';
import type { Request } from '../../machine/state.ts';
import { placeOf } from '../../model/faults.ts';
import type { Node } from '../../model/model.ts';
import { resolverOf } from '../../runtime/actor/resolver.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { digest } from '../../values/digest.ts';
import { flood } from '../../values/flood.ts';
import { show } from '../../values/wording.ts';
import type { MoveStep } from '../moves/moves-file.ts';
import { otherText } from './boundary-values.ts';
import { copierOf } from './copy-state.ts';
import type { Exploration, PathFinding } from './exploration.ts';
import type { Ignored, Reduction } from './reduction.ts';
import type { InputGenerator } from './input-generator.ts';
import type { InvariantCheck } from './invariant-check.ts';
import { nextSteps } from './next-steps.ts';
import type { Arrival, SavedPosition, PathRunner } from './path-runner.ts';
import { dataOf, type PathStep } from './path-step.ts';
import { stateKeys } from './state-key.ts';

export interface Bounds {
  readonly maxLoops: number;
  readonly maxStates: number;
  /** The elements whose handlers or judges do not run. */
  readonly leftOut: ReadonlySet<string>;
}

interface Visited {
  readonly steps: readonly PathStep[];
  readonly waitsAt: Node | undefined;
  /** The states from which one step leads here. */
  readonly before: Visited[];
  /** Whether the run can get out of it: to an end, to a finding, or to where the search stopped. */
  hasExit: boolean;
  /** It stands for states in which different timers may be the next to fire. */
  isRace?: boolean;
  /** The steps to try from it. Dropped once they have been tried, to free the memory. */
  next: { readonly saved: SavedPosition; readonly steps: readonly PathStep[] } | undefined;
}

/** Visits every state that the run can rest in. Breadth first, so that the first path to anything is a shortest one. */
export class Search {
  readonly findings = new Map<string, PathFinding>();
  readonly ends = new Map<string, Exploration['ends'][number]>();
  /** Where a bound stopped it. */
  readonly cuts = new Set<string>();
  /** Expressions that failed on made-up data, or for the lack of any. */
  readonly failures = new Map<Node, string>();
  readonly #visited = new Map<string, Visited>();
  readonly #deployment: Deployment;
  readonly #pathRunner: PathRunner;
  readonly #generator: InputGenerator;
  readonly #invariants: InvariantCheck;
  readonly #reduction: Reduction;
  readonly #bounds: Bounds;
  readonly #keyOf: ReturnType<typeof stateKeys>;

  constructor(
    deployment: Deployment,
    pathRunner: PathRunner,
    invariants: InvariantCheck,
    reduction: Reduction,
    bounds: Bounds,
  ) {
    this.#deployment = deployment;
    this.#pathRunner = pathRunner;
    this.#generator = pathRunner.generator;
    this.#invariants = invariants;
    this.#reduction = reduction;
    this.#bounds = bounds;
    this.#keyOf = stateKeys(deployment, this.#generator.boundaryValues, invariants.readsData);
  }

  get states(): number {
    return this.#visited.size;
  }

  /** False if something has come to matter by which states had been merged, so that it has to begin again. */
  async run(starts: readonly PathStep[], onProgress?: (states: number) => void): Promise<boolean> {
    const { readCount } = this.#invariants;
    const isOutdated = (): boolean => this.#reduction.isOutdated() || this.#invariants.readCount > readCount;
    this.#reduction.begin();
    for (const start of starts) await this.#follow(undefined, undefined, start);
    for (const visited of this.#visited.values()) {
      const { next } = visited;
      visited.next = undefined;
      if (this.states >= this.#bounds.maxStates && next) {
        this.cuts.add(`The search stopped at the bound of ${this.#bounds.maxStates} states.`);
        visited.hasExit = true;
        continue;
      }
      for (const step of next?.steps ?? []) await this.#follow(visited, next!.saved, step);
      if (isOutdated()) return false;
      onProgress?.(this.states);
    }
    if (this.states < this.#bounds.maxStates)
      await this.#reduction.confirm((arrival) => this.#visited.has(this.#identify(arrival).key));
    this.#findTraps();
    // A way out that depends on the times was not counted, so only they can tell whether this is a trap.
    if (this.findings.has('endless') && this.#reduction.hasRaces) this.#reduction.keepTimes();
    return !isOutdated();
  }

  async #follow(from: Visited | undefined, saved: SavedPosition | undefined, step: PathStep): Promise<void> {
    for (const arrival of await this.#pathRunner.arrivals(saved, step)) {
      const visited = arrival && this.#visit(arrival);
      if (from?.isRace && step.move.advanceMs !== undefined) continue;
      if (from && visited) visited.before.push(from);
      else if (from) from.hasExit = true;
    }
  }

  #identify(arrival: Arrival): { key: string; ignored: Ignored } {
    const { passed, readsJournal } = this.#invariants;
    const past = readsJournal
      ? this.states
      : [...passed].map((id) => Number(arrival.passed.has(id))).join('');
    const ignored = this.#reduction.ignoredAt(arrival);
    const key = digest(`${past} ${this.#keyOf(arrival.run.state, arrival.now, ignored)}`);
    return { key, ignored };
  }

  #visit(arrival: Arrival): Visited | undefined {
    const { run, steps, now } = arrival;
    const { state } = run;
    const { key, ignored } = this.#identify(arrival);
    if (this.#visited.has(key)) return this.#visited.get(key);
    const requests = [...state.requests.values()];
    const failed = requests.find(({ incident }) => incident);
    if (this.#isArtefact(arrival, failed) || this.#isPastBound(steps, requests)) return undefined;

    const visited: Visited = {
      steps,
      waitsAt: requests.find((request) => !ignored.requests.has(request))?.node,
      before: [],
      hasExit: true,
      next: undefined,
    };
    this.#visited.set(key, visited);
    const { status } = run.row;
    const moves = (): MoveStep[] => movesOf(steps, { status });
    for (const [name, why] of this.#invariants.broken(arrival)) {
      const message = `the invariant ${show(name)} does not hold${why === undefined ? '.' : `: ${why}`}`;
      this.#report(`invariant ${name}`, () => ({ kind: 'invariant', message, moves: moves() }));
    }
    const error = failed?.incident ?? state.outcome?.error;
    if (failed || status === 'stuck') {
      const { code, process, element, message } = error!;
      const kind = status === 'stuck' ? 'stuck' : code === 'INVALID_RECORD' ? 'record' : 'incident';
      this.#report(`${code} ${process} ${element}`, () => ({
        kind,
        process,
        element,
        message,
        moves: moves(),
      }));
    } else if (state.outcome) {
      const ending = status === 'ended' ? { end: state.main!.end } : { error: error!.code };
      if (!this.ends.has(JSON.stringify(ending)))
        this.ends.set(JSON.stringify(ending), { ...ending, moves: moves() });
    } else {
      const { run: _, ...position } = arrival;
      const gaps = this.#generator.gaps.size;
      const next = nextSteps(this.#deployment, state, now, this.#generator, ignored);
      visited.next = {
        saved: { ...position, copyState: copierOf(state, this.#deployment.modelIndex) },
        steps: next,
      };
      visited.isRace = this.#reduction.noteRace(visited.next.saved, state, ignored);
      visited.hasExit = this.#generator.gaps.size > gaps || next.length === 0;
    }
    return visited;
  }

  #report(key: string, finding: () => PathFinding): void {
    if (!this.findings.has(key)) this.findings.set(key, finding());
  }

  /** Whether the run went wrong only for want of real data, which says nothing about the diagram. */
  #isArtefact({ run, steps }: Arrival, failed: Request | undefined): boolean {
    const chosen = steps.flatMap((step) => (step.chosen ?? []).map((name) => dataOf(step)![name]));
    // Only conditional events were left. With made-up data, other values might have fired one.
    if (run.unsaved.some(({ type }) => type === 'stopped')) return chosen.length > 0;
    const skipped = steps.find(({ move }) => this.#bounds.leftOut.has(elementIn(move.request ?? '')));
    if (failed && skipped && typeof resolverOf(this.#deployment, failed) === 'object') {
      this.#generator.cannot(
        failed,
        `it cannot work without the real result of ${elementIn(skipped.move.request!)}, which runs only live. Explore live, or give that step an output schema with "examples".`,
      );
      return true;
    }
    const { code, message } = failed?.incident ?? ({} as Partial<RunError>);
    if (
      (code !== 'EXPRESSION_FAILED' && code !== 'DECISION_FAILED') ||
      !steps.some(({ carriesTo }) => carriesTo !== undefined)
    )
      return false;
    const { unparsable } = this.#generator.boundaryValues;
    if ([...unparsable].some((text) => message!.includes(show(text)))) return false;
    // A value for which no condition holds is a finding, unless it is the text that was made up to match none.
    if (/but none does|no default flow/.test(message!)) return JSON.stringify(chosen).includes(otherText);
    this.failures.set(failed!.node, message!);
    return true;
  }

  #isPastBound(steps: readonly PathStep[], requests: readonly Request[]): boolean {
    const { maxLoops } = this.#bounds;
    const { name, move } = steps.at(-1)!;
    const deep = requests.find(
      ({ flowScope }) =>
        flowScope.instance.callers.filter(({ element }, _, all) => element === all.at(-1)!.element).length >
        maxLoops,
    );
    if (deep)
      this.cuts.add(
        `${deep.node.process.id} calls itself: the search stopped at the bound of ${maxLoops} loops.`,
      );
    const isLoop = name !== undefined && steps.filter((step) => step.name === name).length > maxLoops;
    if (isLoop)
      this.cuts.add(
        `${name} keeps ${move.advanceMs === undefined ? 'coming back' : 'firing'} in new states: the search stopped at the bound of ${maxLoops} loops.`,
      );
    return deep !== undefined || isLoop;
  }

  /** States from which the run can go on for ever, and never end. */
  #findTraps(): void {
    const all = [...this.#visited.values()];
    const exits = all.filter(({ hasExit }) => hasExit);
    const free = new Set(flood(exits, ({ before }) => before));
    const trap = all.find((visited) => !free.has(visited));
    if (trap === undefined) return;
    const node = trap.waitsAt!;
    const message = `${placeOf(node)}: from here the run can go on for ever, but no path leads to an end.`;
    this.findings.set('endless', {
      kind: 'endless',
      process: node.process.id,
      element: node.id,
      message,
      moves: movesOf(trap.steps, { status: 'waiting' }),
    });
  }
}

/** The last move says what is expected after it. */
function movesOf(steps: readonly PathStep[], expected: MoveStep): MoveStep[] {
  return steps.map(({ move }, at) => (at === steps.length - 1 ? { ...move, ...expected } : move));
}
