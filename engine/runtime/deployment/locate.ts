import { locateIn, type Location } from '../../journal/request-id.ts';
import type { Edit } from '../../machine/reposition/counterparts.ts';
import type { Node, Process } from '../../model/model.ts';
import { own } from '../../values/json.ts';
import type { Deployment } from './deployment.ts';

/** Old ids of elements and flows, and their new ones. */
export type Renames = Readonly<Record<string, string>>;

/** An id is only renamed in a process that no longer has it: two processes may use the same id. */
export function renamedIn({ nodes, flows }: Process, id: string, renames: Renames): string {
  return nodes.has(id) || flows.has(id) ? id : (own(renames, id) ?? id);
}

/** Finds a request in these diagrams. */
export function locate(
  deployment: Deployment,
  request: string,
  renames: Renames = {},
): Location<Process, Node> {
  return locateIn<Process, Node>(
    {
      main: deployment.processes[0],
      process: (id) => deployment.definitions.processes.get(id),
      node: ({ nodes }, id) => nodes.get(id),
      callee: (call) => deployment.callee(call),
      renamed: (process, id) => renamedIn(process, id, renames),
    },
    request,
  );
}

/** How the diagrams of one deployment were edited into those of another. */
export function editOf(before: Deployment, after: Deployment, renames: Renames): Edit {
  return {
    before: before.processes,
    after: after.processes,
    renamed: (process, id) => renamedIn(process, id, renames),
    requestId: (id) => locate(after, id, renames).id,
    callee: (call) => after.callee(call),
  };
}
