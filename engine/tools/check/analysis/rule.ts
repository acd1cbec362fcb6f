import type { Remark } from '../../../model/faults.ts';
import { nodesIn } from '../../../model/graph.ts';
import type { Diagram, Node, Process, Scope } from '../../../model/model.ts';
import type { Slots } from '../../../runtime/deployment/binding-table.ts';
import type { LoadedDefinitions } from '../../../runtime/deployment/loaded-definitions.ts';

/** An error cannot load or cannot work, a warning is to be mended, and a note may well be meant. */
export type Severity = 'error' | 'warning' | 'note';

export interface Finding extends Remark {
  readonly rule: string;
  readonly severity: Severity;
}

export type Report = (
  place: Pick<Node, 'id' | 'line'>,
  severity: Severity,
  message: string,
  /** For a rule that has several under it. */
  part?: string,
) => void;

export interface Subject {
  readonly diagram: Diagram;
  readonly loaded: LoadedDefinitions;
  readonly report: Report;
}

/** A rule, its file and its test share one name. Its comment's first paragraph is its row in the manual. */
export type Rule = (subject: Subject) => void | Promise<void>;

/** The body of each process and sub-process, with what owns it. */
export function scopesOf(diagram: Diagram): [Scope, Process | Node][] {
  return [
    ...diagram.processes.map((process): [Scope, Process] => [process.scope, process]),
    ...nodesIn(diagram.processes).flatMap((node): [Scope, Node][] => (node.body ? [[node.body, node]] : [])),
  ];
}

/** What the user, or else Parley itself, has bound to a node. */
export function slotsOf({ settings, bundledBindings }: LoadedDefinitions, { process, id }: Node): Slots {
  return { ...bundledBindings.get(process.id)?.get(id), ...settings.bindings.get(process.id)?.get(id) };
}
