import type { RunStatus } from '../../api/run.ts';
import type { Invariants, PathState } from '../../api/testing.ts';
import { recordOf } from '../../machine/state.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { messageOf, ParleyError } from '../../values/errors.ts';
import { deepFreeze, isObject } from '../../values/json.ts';
import { plainData } from '../../values/layered-data.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { didYouMean, show } from '../../values/wording.ts';
import type { Arrival } from './path-runner.ts';

/** Checks invariants, and learns what they read: states that differ in that must not be merged. */
export class InvariantCheck {
  readonly passed = new Set<string>();
  readsData = false;
  readsJournal = false;
  readsOpen = false;
  readonly #invariants: [string, Invariants[string]][];
  readonly #ids: ReadonlySet<string>;

  constructor({ processes }: Deployment, ...all: readonly (Invariants | undefined)[]) {
    this.#invariants = all.flatMap((each = {}) => {
      if (isObject(each as unknown) && Object.values(each).every((check) => typeof check === 'function'))
        return Object.entries(each);
      return refuseOption('invariants', 'an object of functions, by name', each);
    });
    this.#ids = new Set(processes.flatMap(({ nodes, flows }) => [...nodes.keys(), ...flows.keys()]));
  }

  get isEmpty(): boolean {
    return this.#invariants.length === 0;
  }

  /** How many different things the invariants have read so far. */
  get readCount(): number {
    return this.passed.size + Number(this.readsData) + Number(this.readsJournal);
  }

  /** Whether they would all hold if the run were as it is, but still waiting. */
  holdWhileWaiting(arrival: Arrival): boolean {
    return this.broken(arrival, 'waiting').length === 0;
  }

  /** The name of each invariant that does not hold, and what it threw. */
  broken(arrival: Arrival, status = arrival.run.row.status): [string, string | undefined][] {
    let mistake: string | undefined;
    const state = this.#stateOf(
      arrival,
      status,
      (id) =>
        (mistake = `expected an element or a flow for passed(), but found ${show(id)}.${didYouMean(String(id), this.#ids)}`),
    );
    return this.#invariants.flatMap(([name, check]): [string, string | undefined][] => {
      let verdict: unknown;
      try {
        verdict = check(state);
      } catch (thrown) {
        verdict = new Error(messageOf(thrown));
      }
      if (verdict instanceof Promise) {
        verdict.catch(() => undefined);
        mistake = 'expected it to be synchronous, but it returned a promise.';
      }
      if (mistake !== undefined)
        throw new ParleyError('INVALID_OPTION', `the invariant ${show(name)}: ${mistake}`);
      return verdict instanceof Error
        ? [[name, verdict.message]]
        : verdict === false
          ? [[name, undefined]]
          : [];
    });
  }

  #stateOf({ run, passed, journal }: Arrival, status: RunStatus, onUnknown: (id: string) => void): PathState {
    const { main, requests } = run.state;
    const read = <T>(what: 'readsData' | 'readsJournal' | 'readsOpen', value: T): T => {
      this[what] = true;
      return deepFreeze(value);
    };
    const open = [...requests.values()].map(({ node }) => node.id);
    const isEnded = status === 'ended';
    return {
      status,
      end: isEnded ? main!.end : undefined,
      get open() {
        return read('readsOpen', open).slice();
      },
      passed: (id) => {
        if (!this.#ids.has(id)) onUnknown(id);
        this.passed.add(id);
        return passed.has(id);
      },
      get data() {
        return read('readsData', plainData(main!.variables.data));
      },
      get output() {
        return read('readsData', isEnded ? recordOf(main!) : undefined);
      },
      get journal() {
        return read('readsJournal', journal.flat());
      },
    };
  }
}
