import type { ProcessTrace } from '../../api/parley.ts';
import type { Observer } from '../../machine/execution-context.ts';
import type { Flow, Node, Process } from '../../model/model.ts';
import type { Definitions } from '../deployment/definitions.ts';

export interface ProcessCoverage {
  readonly process: string;
  readonly steps: { readonly total: number; readonly missed: readonly string[] };
  readonly flows: { readonly total: number; readonly missed: readonly string[] };
}

export interface Coverage {
  /** Of all steps and flows together, rounded down to a tenth. */
  readonly percent: number;
  readonly processes: readonly ProcessCoverage[];
}

/** Where tokens have been, over any number of runs of the same files. */
export class CoverageTracker {
  /** Ids by process id: runs of different formats each have a model of their own. */
  readonly #passed = new Map<string, Set<string>>();
  readonly observer: Observer = (process, { id }) => {
    const passed = this.#passed.get(process.id);
    if (passed) passed.add(id);
    else this.#passed.set(process.id, new Set([id]));
  };

  has(part: Node | Flow): boolean {
    // No token goes through a compensation boundary event, so it counts as passed once its handler has run.
    const handler = 'type' in part && part.type === 'boundary' ? part.compensation : undefined;
    const { process } = 'source' in part ? part.source : part;
    return this.#passed.get(process.id)?.has((handler ?? part).id) === true;
  }

  traces(definitions: Definitions, processes: Iterable<Process>): ProcessTrace[] {
    const ids = (parts: Iterable<Node | Flow>): string[] =>
      [...parts].filter((part) => this.has(part)).map(({ id }) => id);
    return [...processes].map(({ id: process, name, file, nodes, flows }) => ({
      process,
      name,
      xml: definitions.sources.get(file)!.text,
      elements: ids(nodes.values()),
      flows: ids(flows.values()),
    }));
  }

  coverage(processes: Iterable<Process>): Coverage {
    const count = (parts: ReadonlyMap<string, Node | Flow>): ProcessCoverage['steps'] => {
      const drawn = [...parts.values()].filter((part) => !('isLink' in part && part.isLink));
      return { total: drawn.length, missed: drawn.filter((part) => !this.has(part)).map(({ id }) => id) };
    };
    const each = [...processes].map(({ id, nodes, flows }) => ({
      process: id,
      steps: count(nodes),
      flows: count(flows),
    }));
    const counts = each.flatMap(({ steps, flows }) => [steps, flows]);
    const total = counts.reduce((sum, part) => sum + part.total, 0);
    const missed = counts.reduce((sum, part) => sum + part.missed.length, 0);
    return { percent: total === 0 ? 0 : Math.floor((1000 * (total - missed)) / total) / 10, processes: each };
  }
}
