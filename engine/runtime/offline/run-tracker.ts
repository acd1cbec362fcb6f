import type { InstanceTrace, ProcessTrace } from '../../api/parley.ts';
import type { Observer } from '../../machine/execution-context.ts';
import type { Instance, State } from '../../machine/state.ts';
import { scopesOf } from '../../machine/walk.ts';
import type { Process } from '../../model/model.ts';
import type { Definitions } from '../deployment/definitions.ts';
import { CoverageTracker, witnessOf } from './coverage.ts';

interface Visits {
  readonly process: string;
  path: string;
  /** By id: how far the latest token got. */
  readonly latest: Map<string, 'reached' | 'passed'>;
}

/** For one run: also where the tokens of each process instance have been. */
export class RunTracker extends CoverageTracker {
  /** An instance that has ended is not kept, as it holds its data. */
  readonly #ofInstance = new WeakMap<Instance, Visits>();
  /** By the path that it began with. A run that is rebuilt once more replaces its earlier instances. */
  readonly #all = new Map<string, Visits>();

  protected override note(...[instance, part, how]: Parameters<Observer>): void {
    super.note(instance, part, how);
    let visits = this.#ofInstance.get(instance);
    if (visits === undefined) {
      visits = { process: instance.process.id, path: instance.path, latest: new Map() };
      this.#ofInstance.set(instance, visits);
      this.#all.set(instance.path, visits);
    }
    visits.path = instance.path;
    visits.latest.set(part.id, how);
  }

  /** A migration by position changes the paths of running instances, and moves no token. */
  takePathsFrom(state: State): void {
    for (const { instance } of scopesOf(state)) {
      const visits = this.#ofInstance.get(instance);
      if (visits) visits.path = instance.path;
    }
  }

  protected override traceOf(definitions: Definitions, process: Process): ProcessTrace {
    return { ...super.traceOf(definitions, process), instances: this.#instancesOf(process) };
  }

  #instancesOf({ id: process, nodes, flows }: Process): InstanceTrace[] {
    return [...this.#all.values()]
      .filter((visits) => visits.process === process)
      .map(({ path, latest }) => {
        const reached = [...nodes.values()].filter((node) => latest.has(witnessOf(node)));
        return {
          path,
          elements: reached.map(({ id }) => id),
          unfinished: reached.filter(({ id }) => latest.get(id) === 'reached').map(({ id }) => id),
          flows: [...flows.keys()].filter((id) => latest.has(id)),
        };
      });
  }
}
