import type { Consequence, Move } from '../../api/entry.ts';
import type { Request, State } from '../../machine/state.ts';
import type { Deployment } from '../deployment/deployment.ts';

export interface RunState {
  readonly state: State;
  readonly deployment: Deployment;
}

/**
 * Sums up some open requests. It may depend only on what changes by an entry that names one of them, or by an
 * update. With `isKept`, the result is given out again and again.
 */
export type Summarise<Summary> = (requests: Iterable<Request>, run: RunState, isKept: boolean) => Summary;

export interface GroupedRun extends RunState {
  readonly groups: RequestGroups;
}

interface Group {
  readonly requests: Map<string, Request>;
  readonly summaries: Map<Summarise<unknown>, unknown>;
}

/** So few requests are quicker to go through than to group. */
const mostUngrouped = 64;
const groupSize = 32;

/**
 * A run's open requests in groups, oldest first. A group keeps its summaries until a move touches it, so that one
 * move among thousands of requests goes through a few of them, and the summaries of the rest.
 */
export class RequestGroups {
  readonly #run: RunState;
  #kept: { readonly groups: Set<Group>; readonly groupOf: Map<string, Group>; last?: Group } | undefined;

  constructor(run: RunState) {
    this.#run = run;
  }

  /** Call it after every move. */
  note(move: Move, consequences: readonly Consequence[]): void {
    if (this.#kept === undefined) return;
    if (move.type === 'updated' || this.#run.state.requests.size < groupSize) {
      this.#kept = undefined;
      return;
    }
    for (const entry of [move, ...consequences]) if ('request' in entry) this.#touch(entry.request);
  }

  /** At least one. Together they cover all open requests. */
  summaries<Summary>(summarise: Summarise<Summary>): Summary[] {
    const groups = this.#groups();
    if (groups === undefined) return [summarise(this.#run.state.requests.values(), this.#run, false)];
    const summaries = [];
    for (const group of groups) summaries.push(this.#summaryOf(group, summarise));
    return summaries;
  }

  /** The requests, oldest first, less those in groups whose summary fails the test. The caller tests each. */
  candidates<Summary>(summarise: Summarise<Summary>, test: (summary: Summary) => boolean): Iterable<Request> {
    const groups = this.#groups();
    return groups ? this.#within(groups, summarise, test) : this.#run.state.requests.values();
  }

  *#within<Summary>(
    groups: Iterable<Group>,
    summarise: Summarise<Summary>,
    test: (summary: Summary) => boolean,
  ): Generator<Request> {
    for (const group of groups) if (test(this.#summaryOf(group, summarise))) yield* group.requests.values();
  }

  #summaryOf<Summary>({ requests, summaries }: Group, summarise: Summarise<Summary>): Summary {
    let summary = summaries.get(summarise) as Summary | undefined;
    if (summary === undefined)
      summaries.set(summarise, (summary = summarise(requests.values(), this.#run, true)));
    return summary;
  }

  #groups(): Iterable<Group> | undefined {
    const { requests } = this.#run.state;
    if (this.#kept === undefined && requests.size > mostUngrouped) {
      this.#kept = { groups: new Set(), groupOf: new Map() };
      for (const id of requests.keys()) this.#touch(id);
    }
    return this.#kept?.groups;
  }

  #touch(id: string): void {
    const kept = this.#kept!;
    const request = this.#run.state.requests.get(id);
    let group = kept.groupOf.get(id);
    if (request === undefined) {
      kept.groupOf.delete(id);
      if (group?.requests.delete(id) && group.requests.size === 0) kept.groups.delete(group);
    } else if (group === undefined) {
      if (kept.last === undefined || kept.last.requests.size >= groupSize)
        kept.last = { requests: new Map(), summaries: new Map() };
      group = kept.last;
      group.requests.set(id, request);
      kept.groupOf.set(id, group);
      kept.groups.add(group);
    }
    if (group?.summaries.size) group.summaries.clear();
  }
}

/** The groups' lists as a new one. `flat` takes a hundred times as long. */
export function joined<Item>(lists: readonly (readonly Item[])[]): Item[] {
  let all: Item[] = [];
  // A call can take only so many arguments.
  for (let from = 0; from < lists.length; from += 10_000)
    all = all.concat(...lists.slice(from, from + 10_000));
  return all;
}
