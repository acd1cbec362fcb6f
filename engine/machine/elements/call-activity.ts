import type { Resolved } from '../../api/entry.ts';
import { pathOfCall } from '../../journal/request-id.ts';
import type { Process } from '../../model/model.ts';
import { isObject, noData, type Json, type JsonObject } from '../../values/json.ts';
import { ExecutionContext, type ElementBehaviour } from '../execution-context.ts';
import { beginActivity, performed } from '../lifecycle/activity.ts';
import { visibleTo } from '../loop-names.ts';
import { startInstance } from '../scopes.ts';
import type { Instance, Request, Token } from '../state.ts';

/** Without a process to call it is a task: its callee is a global task, is missing, or has a stand-in. */
export const callActivity: ElementBehaviour = {
  begin: beginActivity,

  perform(execution, token) {
    execution.open(execution.plan.callee(token.node) ? 'call' : 'task', token.node, token);
  },

  complete(execution, { node, token }, output) {
    if (execution.plan.standsIn(node)) returnFromCall(execution, token!, asCallResult(output));
    else performed(execution, token!, output);
  },

  completeBody(execution, token, { instance }) {
    const { end } = instance;
    returnFromCall(execution, token, { ...(end !== undefined && { end }), output: returnedBy(instance) });
  },
};

/** Starts the called process. Its input is the move's output, or else all the data that the call sees. */
export function resolveCall(execution: ExecutionContext, request: Request, { output }: Resolved): void {
  const input = (output as JsonObject | undefined) ?? visibleTo(request);
  startInstance(execution, execution.plan.callee(request.node)!, input, {
    path: pathOfCall(request.id),
    caller: request.token,
  });
}

function returnFromCall(execution: ExecutionContext, token: Token, result: JsonObject): void {
  performed(execution, token, { [token.node.id]: result }, result);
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

/** A stand-in returns `{ end, output }` as a callee would, or just the output. */
function asCallResult(returned: Json = noData): JsonObject {
  if (!isObject(returned)) return { output: returned };
  const keys = Object.keys(returned);
  const isWhole =
    keys.length > 0 &&
    keys.every((key) => key === 'output' || (key === 'end' && typeof returned.end === 'string'));
  return isWhole ? returned : { output: returned };
}
