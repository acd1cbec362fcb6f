import type { Bound, Slot } from '../journal/entry.ts';
import { fitsSlot } from '../load/binding-rules.ts';
import type { Program } from '../load/program.ts';
import type { Node, Process } from '../model/model.ts';
import { own } from '../values/json.ts';

/** Old ids of elements and flows, and their new ones. */
export type Renames = Readonly<Record<string, string>>;

/** An id is only renamed in a process that no longer has it: two processes may use the same id. */
export function renamedIn({ nodes, flows }: Process, id: string, renames: Renames): string {
  return nodes.has(id) || flows.has(id) ? id : (own(renames, id) ?? id);
}

export interface Address {
  readonly id: string;
  /** The call activities that lead to it, outermost first, as far as the diagrams have them. */
  readonly calls: readonly Node[];
  readonly node: Node | undefined;
}

/** Finds a request's id in a program's diagrams. */
export function locate(program: Program, request: string, renames: Renames = {}): Address {
  let process: Process | undefined = program.processes[0];
  let node: Node | undefined;
  const calls: Node[] = [];
  const parts = request.split('/').map((part, depth, all) => {
    const [name] = part.split(/[~:]/, 1) as [string];
    const id = process ? renamedIn(process, name, renames) : name;
    node = process?.nodes.get(id);
    if (depth < all.length - 1) {
      if (node) calls.push(node);
      process = node ? program.callee(node) : program.library.processes.get(id);
    }
    return id + part.slice(name.length);
  });
  return { id: parts.join('/'), calls, node };
}

/** What a run had bound in a process, as far as today's version of it can take that. */
export function carriedOver(bound: Bound, process: Process, renames: Renames = {}): Bound[string] {
  const slots = Object.entries(own(bound, process.id) ?? {}).map(([slot, ids]) => {
    const fitting = [ids]
      .flat()
      .map((id) => renamedIn(process, id, renames))
      .filter((id) => {
        const node = process.nodes.get(id);
        return node !== undefined && fitsSlot(node, slot as Slot);
      });
    return [slot, fitting] as const;
  });
  return Object.fromEntries(slots.filter(([, ids]) => ids.length > 0));
}
