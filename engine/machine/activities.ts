import type { Process } from '../model/model.ts';
import { catchesMessage, writesRecord } from '../model/traits.ts';
import { isObject, merged, type Json, type JsonObject } from '../values/json.ts';
import { raise } from './catching.ts';
import { compensate, subscribeToCompensation } from './compensation.ts';
import type { ExecutionContext } from './execution-context.ts';
import { finishTurn } from './loops.ts';
import { startSubProcess } from './scopes.ts';
import type { Instance, ScopeInstance, Token } from './state.ts';
import { arm } from './triggers.ts';

/** Does the activity's work once. */
export function perform(execution: ExecutionContext, token: Token): void {
  const { node } = token;
  if (node.type === 'subProcess') startSubProcess(execution, token);
  else if (catchesMessage(node)) arm(execution, node, token);
  else execution.open(node.type === 'call' && execution.plan.callee(node) ? 'call' : 'task', node, token);
}

/** The work that `perform` began is done. */
export function performed(
  execution: ExecutionContext,
  token: Token,
  output: JsonObject | undefined,
  result: Json | undefined = output,
): void {
  const { node, flowScope, parent } = token;
  if (node.recipients.length > 0) post(execution, token, isObject(output) ? output : undefined);
  if (parent?.node === node) return finishTurn(execution, token, output, result);
  execution.write(flowScope.variables, output);
  execution.agenda.push({ step: 'depart', token });
}

export function callReturned(execution: ExecutionContext, token: Token, result: JsonObject): void {
  performed(execution, token, { [token.node.id]: result }, result);
}

/** A message is sent once for each pool that it is drawn to. */
export function post(
  execution: ExecutionContext,
  { node, flowScope }: Token,
  payload: JsonObject | undefined,
): void {
  const data = merged(flowScope.variables.data, payload ?? {});
  for (const process of new Set(node.recipients.map((recipient) => recipient.process))) {
    const to = node.recipients.filter((recipient) => recipient.process === process);
    execution.state.bufferedMessages.push({ from: node, to, payload, data });
  }
}

/** A scope with no token left is complete. */
export function closeScope(execution: ExecutionContext, flowScope: ScopeInstance): void {
  if (flowScope.isGone || flowScope.tokens.size > 0) return;
  execution.removeScope(flowScope);
  const { owner, instance, variables } = flowScope;
  if (owner === undefined) {
    execution.state.roots.delete(flowScope);
    return;
  }
  owner.body = undefined;
  if (owner === instance.caller) {
    const { end } = instance;
    return callReturned(execution, owner, {
      ...(end !== undefined && { end }),
      output: returnedBy(instance),
    });
  }
  if (!owner.node.compensation && !owner.node.isEventSubProcess)
    subscribeToCompensation(owner, flowScope.compensations);
  performed(execution, owner, undefined, variables.written);
}

/**
 * Without a record, a callee gives back its data, less the results of its callers' own calls. The callers
 * have those already, and with them the data would double at every call.
 */
function returnedBy(instance: Instance): Json {
  const { record, variables, process } = instance;
  if (record !== undefined) return record;
  const callers = new Set<Process>();
  for (let { caller } = instance; caller; { caller } = caller.flowScope.instance)
    callers.add(caller.node.process);
  const isCallersResult = (key: string): boolean =>
    !process.nodes.has(key) && [...callers].some(({ nodes }) => nodes.get(key)?.type === 'call');
  return Object.fromEntries(Object.entries(variables.data).filter(([key]) => !isCallersResult(key)));
}

/** At a throw or end event, the record comes first, and then whatever is thrown. */
export function recordThenThrow(execution: ExecutionContext, token: Token): void {
  const { node, flowScope } = token;
  if (!writesRecord(node)) return throwEvent(execution, token);
  // Writing the record can take long, or fail; nothing else may go on meanwhile.
  if (node.event?.type === 'terminate') execution.clearScope(flowScope, token);
  execution.open('record', node, token);
}

export function throwEvent(execution: ExecutionContext, token: Token): void {
  const { event } = token.node;
  switch (event?.type) {
    case 'terminate':
      return execution.clearScope(token.flowScope);
    case 'signal':
      execution.signalling.push(token);
      return;
    case 'compensate':
      return compensate(execution, token, event.activity, event.waits);
    case 'error':
    case 'escalation':
      raise(execution, token, { type: event.type, code: event.code, message: event.name });
      break;
    default:
      break;
  }
  execution.agenda.push({ step: 'depart', token });
}
