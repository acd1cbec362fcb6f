import type { ProcessTrace } from '../../api/parley.ts';
import type { Observer } from '../../machine/execution-context.ts';
import type { Flow, Node, Process } from '../../model/model.ts';
import type { Definitions } from '../deployment/definitions.ts';

export interface ProcessCoverage {
  readonly process: string;
  readonly steps: {
    readonly total: number;
    readonly missed: readonly string[];
    /** Those of `missed`, if any, that a token reached: it waits there, or the step failed or was withdrawn. */
    readonly reached?: readonly string[];
  };
  readonly flows: { readonly total: number; readonly missed: readonly string[] };
}

export interface Coverage {
  /** Of all steps and flows together, rounded down to a tenth. */
  readonly percent: number;
  readonly processes: readonly ProcessCoverage[];
}

/** Whose visits count for a part. No token goes through a compensation boundary event, so its handler's do. */
export function witnessOf(part: Node | Flow): string {
  return (('type' in part && part.type === 'boundary' && part.compensation) || part).id;
}

/** Where tokens have been, over any number of runs of the same files. */
export class CoverageTracker {
  /** How far any token got, by process id and id: runs of different formats each have a model of their own. */
  readonly #furthest = new Map<string, Map<string, 'reached' | 'passed'>>();
  readonly observer: Observer = (instance, part, how) => this.note(instance, part, how);

  protected note(...[{ process }, { id }, how]: Parameters<Observer>): void {
    let furthest = this.#furthest.get(process.id);
    if (furthest === undefined) this.#furthest.set(process.id, (furthest = new Map()));
    if (how === 'passed' || !furthest.has(id)) furthest.set(id, how);
  }

  #howFar(part: Node | Flow): 'reached' | 'passed' | undefined {
    const { process } = 'source' in part ? part.source : part;
    return this.#furthest.get(process.id)?.get(witnessOf(part));
  }

  hasReached(part: Node | Flow): boolean {
    return this.#howFar(part) !== undefined;
  }

  hasPassed(part: Node | Flow): boolean {
    return this.#howFar(part) === 'passed';
  }

  traces(definitions: Definitions, processes: Iterable<Process>): ProcessTrace[] {
    return [...processes].map((process) => this.traceOf(definitions, process));
  }

  protected traceOf(
    { sources }: Definitions,
    { id: process, name, file, nodes, flows }: Process,
  ): ProcessTrace {
    const reached = [...nodes.values()].filter((node) => this.hasReached(node));
    return {
      process,
      name,
      xml: sources.get(file)!.text,
      elements: idsOf(reached),
      unfinished: idsOf(reached.filter((node) => this.#howFar(node) === 'reached')),
      flows: idsOf([...flows.values()].filter((flow) => this.hasReached(flow))),
    };
  }

  coverage(processes: Iterable<Process>): Coverage {
    const count = (parts: ReadonlyMap<string, Node | Flow>): ProcessCoverage['steps'] => {
      const drawn = [...parts.values()].filter((part) => !('isLink' in part && part.isLink));
      const missed = drawn.filter((part) => !this.hasPassed(part));
      const reached = idsOf(missed.filter((part) => this.hasReached(part)));
      return { total: drawn.length, missed: idsOf(missed), ...(reached.length > 0 && { reached }) };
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

function idsOf(parts: readonly (Node | Flow)[]): string[] {
  return parts.map(({ id }) => id);
}
