import type { Node } from '../../model/model.ts';
import { ExecutionContext } from '../execution-context.ts';
import type { Token } from '../state.ts';

export interface Thrown {
  readonly type: 'error' | 'escalation';
  readonly code: string | undefined;
  readonly message: string | undefined;
}

/**
 * Fires the nearest event that catches an error or escalation: on the activity, among the scope's event
 * sub-processes, and so on outwards through sub-processes and callers. False if there is none.
 */
export function propagate(execution: ExecutionContext, from: Token, thrown: Thrown): boolean {
  for (let token: Token | undefined = from; token; token = token.parent ?? token.flowScope.owner) {
    // One turn of a loop has no boundary events of its own: they are on its parent.
    if (token.parent) continue;
    const catcher =
      catcherAmong(token.node.boundaries, thrown) ?? catcherAmong(eventStartsBeside(token), thrown);
    if (catcher === undefined) continue;
    const { code, message } = thrown;
    const caught = { ...(code !== undefined && { code }), ...(message !== undefined && { message }) };
    execution.write(token.flowScope.variables, { [catcher.id]: caught });
    execution.behaviourOf(catcher).fire!(execution, catcher, token.flowScope, token);
    return true;
  }
  return false;
}

/** An event sub-process does not catch what it throws itself, and none starts in an interrupted scope. */
function eventStartsBeside({ node, flowScope }: Token): readonly Node[] {
  if (flowScope.isInterrupted) return [];
  return flowScope.scope.eventSubProcesses
    .filter((other) => other !== node)
    .map(({ body }) => body!.starts[0]!);
}

/** One that names the code wins over one that catches everything. */
function catcherAmong(nodes: readonly Node[], { type, code }: Thrown): Node | undefined {
  const catching = (wanted: string | undefined): Node | undefined =>
    nodes.find(({ event }) => event?.type === type && event.code === wanted);
  return catching(code) ?? catching(undefined);
}
