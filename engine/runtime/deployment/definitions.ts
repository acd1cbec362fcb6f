import { dirname, join, win32 } from 'node:path';
import type { Rules } from '../../api/rules.ts';
import { Stepper } from '../../machine/stepper/stepper.ts';
import type { Decision, Decisions } from '../../model/dmn/dmn.ts';
import { faultAt, type Fault } from '../../model/faults.ts';
import type { Diagram, GlobalTask, Node, Process } from '../../model/model.ts';
import { readDiagram } from '../../model/read-diagram-on-use.ts';
import { ParleyError } from '../../values/errors.ts';
import { didYouMean, show } from '../../values/wording.ts';
import type { Source } from './sources.ts';

export type FoundDecision =
  | { readonly file: string; readonly decision: Decision }
  /** There is none of that id, or more than one. */
  | { readonly fault: Fault; readonly isMissing: boolean }
  /** It is there, but cannot be run. */
  | { readonly refusal: ParleyError };

/** Diagrams and decisions that refer to each other: today's files, or those that a run began on. */
export class Definitions {
  readonly diagrams: Diagram[] = [];
  readonly processes = new Map<string, Process>();
  readonly globalTasks = new Map<string, GlobalTask & { readonly file: string }>();
  readonly sources = new Map<string, Source>();
  readonly faults: Fault[] = [];
  readonly #decisions = new Map<string, Decisions>();
  readonly #steppers = new Map<Process, Promise<Stepper>>();
  readonly #rules: Rules;
  readonly #rereadings = new Map<Rules, Promise<Definitions>>();

  /** `rules` are those of the runs that the diagrams are read for. */
  constructor(rules: Rules) {
    this.#rules = rules;
  }

  /** The same files, as a run with these rules reads them. */
  async readBy(rules: Rules): Promise<Definitions> {
    if (rules === this.#rules) return this;
    if (!this.#rereadings.has(rules)) this.#rereadings.set(rules, this.#reread(rules));
    return this.#rereadings.get(rules)!;
  }

  async #reread(rules: Rules): Promise<Definitions> {
    const definitions = new Definitions(rules);
    for (const source of this.sources.values()) await definitions.add(source);
    return definitions;
  }

  async add(source: Source): Promise<void> {
    const { kind, file, text } = source;
    if (kind === 'diagram') return this.addDiagram(source, await readDiagram(text, file, this.#rules));
    const { readDecisions } = await import('../../model/dmn/dmn.ts');
    this.#decisions.set(file, await readDecisions(text, file, this.#rules));
    this.sources.set(file, source);
  }

  addDiagram(source: Source, diagram: Diagram): void {
    const { file } = source;
    this.sources.set(file, source);
    this.diagrams.push(diagram);
    for (const fault of diagram.faults) this.faults.push(fault);
    for (const [id, task] of diagram.globalTasks) this.globalTasks.set(id, { ...task, file });
    for (const process of diagram.processes) {
      const { id, line } = process;
      const twin = this.processes.get(id);
      if (twin === undefined) this.processes.set(id, process);
      else {
        const message = `expected each process to have an id of its own, but ${twin.file}:${twin.line} has this one too.`;
        this.faults.push({ code: 'INVALID_DIAGRAM', file, line, element: id, message });
      }
    }
  }

  /** The decision that a node refers to, or why it has none. */
  findDecision(node: Node): FoundDecision {
    const { id } = node.decision!;
    const named = decisionFileOf(node);
    const files = [...this.#decisions].filter(([file]) => named === undefined || isNamedBy(node, file));
    const found = files.filter(([, decisions]) => decisions.has(id));
    if (found.length === 1) return read(found[0]![0], found[0]![1].get(id)!);
    const hint =
      found.length > 0
        ? ''
        : didYouMean(
            id,
            files.flatMap(([, decisions]) => [...decisions.keys()]),
          );
    const message = `expected one decision ${show(id)} in ${named ?? 'the DMN files beside the diagrams'}, but found ${found.length}.${hint}`;
    return { fault: faultAt(node, 'INVALID_DIAGRAM', message), isMissing: found.length === 0 };
  }

  stepper(process: Process, remember: boolean): Promise<Stepper> {
    let stepper = this.#steppers.get(process);
    if (stepper === undefined) this.#steppers.set(process, (stepper = Stepper.load(process, remember)));
    return stepper;
  }
}

function read(file: string, decision: () => Decision): FoundDecision {
  try {
    return { file, decision: decision() };
  } catch (thrown) {
    if (thrown instanceof ParleyError) return { refusal: thrown };
    throw thrown;
  }
}

export function decisionFileOf({ decision, process }: Node): string | undefined {
  return decision?.file === undefined ? undefined : join(dirname(process.file), decision.file);
}

/** A run may have begun on another system, whose paths it keeps. Those of Windows take either separator. */
function isNamedBy({ decision, process }: Node, file: string): boolean {
  return win32.normalize(file) === win32.join(win32.dirname(process.file), decision!.file!);
}
