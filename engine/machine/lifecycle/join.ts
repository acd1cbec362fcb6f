import type { Node } from '../../model/model.ts';
import { joinedVariables } from '../activations.ts';
import { ExecutionContext } from '../execution-context.ts';
import type { Join, Token } from '../state.ts';

/** Holds a token at a join, and fires that if every flow now has one. Returns the join if it has to wait. */
export function arriveAtJoin(execution: ExecutionContext, token: Token): Join | undefined {
  const { node, flowScope, via } = token;
  const joins = (flowScope.joins ??= new Map<Node, Join>());
  let join = joins.get(node);
  if (join === undefined) joins.set(node, (join = { node, flowScope, held: new Map() }));
  const queue = join.held.get(via);
  if (queue) queue.push(token);
  else join.held.set(via, [token]);
  if (join.held.size !== node.incoming.length) return join;
  fireJoin(execution, join);
  return undefined;
}

/** One token from each flow that has any becomes one token; the surplus stays. */
export function fireJoin(execution: ExecutionContext, join: Join): void {
  const token = execution.addToken(join.node, join.flowScope);
  token.isOnSidePath = [...join.held.values()].every(([first]) => first!.isOnSidePath);
  token.variables = joinedVariables(join);
  execution.agenda.push({ step: 'activate', token });
  for (const [flow, queue] of join.held) {
    execution.removeToken(queue.shift()!);
    if (queue.length === 0) join.held.delete(flow);
  }
  if (join.held.size > 0) return;
  join.flowScope.joins!.delete(join.node);
  execution.state.undecided.delete(join);
}
