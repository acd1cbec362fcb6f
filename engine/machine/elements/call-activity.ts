import type { Resolved } from '../../api/entry.ts';
import { pathOfCall } from '../../journal/request-id.ts';
import type { Process } from '../../model/model.ts';
import { isObject, noData, type Json, type JsonObject } from '../../values/json.ts';
import { subscribeToBody } from '../events/compensation.ts';
import type { ElementBehaviour, ExecutionContext, Plan } from '../execution-context.ts';
import { beginActivity, completeActivity, performed } from '../lifecycle/activity.ts';
import { awaitQuantity } from '../lifecycle/join.ts';
import { visibleTo } from '../loop-names.ts';
import { localDataOf } from '../mappings.ts';
import { startInstance } from '../scopes.ts';
import type { Instance, Request, Token } from '../state.ts';
import { pick } from '../variables.ts';

/**
 * It starts the called process inside the same run, and writes its `{ end, output }` under the call's id. It is a
 * task if its callee is a global task, is missing, or has a handler standing in for it.
 */
export const callActivity: ElementBehaviour = {
  join: awaitQuantity,

  begin: beginActivity,

  perform(execution, token) {
    const { node } = token;
    if (node.call?.callee && !execution.plan.standsIn(node)) execution.open('callee', node, token);
    else execution.open(execution.plan.callee(node) ? 'call' : 'task', node, token);
  },

  complete(execution, { node, token }, output) {
    if (execution.plan.standsIn(node)) returnFromCall(execution, token!, asCallResult(output));
    else performed(execution, token!, output);
  },

  completeBody(execution, token, body) {
    const { instance } = body;
    const { end } = instance;
    subscribeToBody(execution, token, body);
    returnFromCall(
      execution,
      token,
      { ...(end !== undefined && { end }), output: returnedBy(instance) },
      instance.process,
    );
  },

  proceed: completeActivity,
};

/** The call's FEEL has named a process. */
export function resolveCallee(
  execution: ExecutionContext,
  { node, token }: Request,
  { output }: Resolved,
): void {
  localDataOf(token!).callee = execution.plan.process((output as JsonObject).process as string);
  execution.open('call', node, token!);
}

/** The process that a `call` request is to start. */
export function calleeOf(plan: Plan, { node, token }: Request): Process {
  return token!.local?.callee ?? plan.callee(node)!;
}

/** All the data that the call sees, or only its local variables. */
export function dataForCallee(request: Request): JsonObject {
  const { node, token } = request;
  if (node.call?.passesAllData !== false) return visibleTo(request);
  const { iteration, local } = token!;
  const { index = 0, item, itemName = 'item' } = iteration ?? {};
  return {
    ...(iteration && { loopCounter: index + 1 }),
    ...(item !== undefined && { [itemName]: item }),
    ...local?.inputs,
  };
}

/** Starts the called process. Its input is the move's output, if that has one. */
export function resolveCall(execution: ExecutionContext, request: Request, { output }: Resolved): void {
  const { id, token } = request;
  const input = (output as JsonObject | undefined) ?? dataForCallee(request);
  startInstance(execution, calleeOf(execution.plan, request), input, {
    path: pathOfCall(id, token!.local?.callee?.id),
    caller: token,
  });
}

/** The results of the callee's own calls stay with it. Passed on, they would come to hold each other. */
function returnFromCall(
  execution: ExecutionContext,
  token: Token,
  result: JsonObject,
  callee?: Process,
): void {
  const { id, call } = token.node;
  const variables =
    call?.returnsAllData &&
    isObject(result.output) &&
    pick(result.output, (name) => callee?.nodes.get(name)?.type !== 'call');
  performed(execution, token, { ...variables, [id]: result }, result);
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
  return pick(variables.data, (key) => !isCallersResult(key)) ?? {};
}

/** A stand-in returns `{ end, output }` as a callee would, or just the output. */
function asCallResult(returned: Json = noData): JsonObject {
  if (!isObject(returned)) return { output: returned };
  const keys = Object.keys(returned);
  const isWhole =
    keys.length > 0 &&
    keys.every((key) => key === 'output' || (key === 'end' && typeof returned.end === 'string'));
  return isWhole ? returned : { output: returned };
}
