import type { Flow, Node } from '../../model/model.ts';
import { addTo } from '../../values/collections.ts';
import { listOf } from '../../values/wording.ts';
import { joinedVariables } from '../activations.ts';
import type { ExecutionContext } from '../execution-context.ts';
import type { Join, Token } from '../state.ts';

/** Holds a token at a join, and fires that if every flow now has one. Returns the join if it has to wait. */
export function arriveAtJoin(execution: ExecutionContext, token: Token): Join | undefined {
  const join = hold(execution, token, token.via);
  if (join.held.size !== token.node.incoming.length) return join;
  fireJoin(execution, join);
  return undefined;
}

/** `join` for every activity: it begins once its `startQuantity` of tokens has come, by whichever flows. */
export function awaitQuantity(execution: ExecutionContext, token: Token): void {
  const join = hold(execution, token, undefined);
  const tokens = join.held.get(undefined)!;
  if (tokens.length < token.node.startQuantity) return;
  const carriesOn = tokens.find(({ isOnSidePath }) => !isOnSidePath) ?? tokens[0]!;
  for (const other of tokens) if (other !== carriesOn) execution.removeToken(other);
  join.held.set(undefined, [carriesOn]);
  fireJoin(execution, join);
}

function hold(execution: ExecutionContext, token: Token, flow: Flow | undefined): Join {
  const { node, flowScope } = token;
  if (flowScope.adHoc) execution.changedAdHocs.add(flowScope);
  const joins = (flowScope.joins ??= new Map<Node, Join>());
  let join = joins.get(node);
  if (join === undefined) joins.set(node, (join = { node, flowScope, held: new Map() }));
  addTo(join.held, flow, token);
  return join;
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

/** In words, for a run that is stuck there. */
export function whatIsAwaited({ node, held }: Join): string {
  if (node.startQuantity > 1) {
    const missing = node.startQuantity - held.get(undefined)!.length;
    return `${missing} more of the ${node.startQuantity} tokens of its startQuantity`;
  }
  const empty = node.incoming.filter((flow) => !held.has(flow)).map(({ source }) => source.id);
  return `a token from ${listOf(empty, 'and')}`;
}
