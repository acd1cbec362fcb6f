import type { Caller } from '../api/run.ts';
import type { Node, Process, Scope } from '../model/model.ts';
import { entriesOf } from '../model/traits.ts';
import { noData, type JsonObject } from '../values/json.ts';
import { disarm } from './disarm.ts';
import { ExecutionContext } from './execution-context.ts';
import type { Instance, ScopeInstance, Token, VariableScope } from './state.ts';
import { arm } from './triggers.ts';

const noCallers: readonly Caller[] = Object.freeze([]);

/** Starts a process: for the token of a call activity, or as a root of the run. */
export function startInstance(
  execution: ExecutionContext,
  process: Process,
  input: JsonObject,
  { path, caller, start }: { readonly path: string; readonly caller?: Token; readonly start?: Node },
): Instance {
  const instance: Instance = {
    process,
    path,
    caller,
    callers: caller ? Object.freeze([...caller.flowScope.instance.callers, callerAt(caller)]) : noCallers,
    counts: new Map(),
    variables: { data: input, written: undefined },
    end: undefined,
    record: undefined,
    hasMainEnd: false,
  };
  const flowScope = addScope(process.scope, instance, caller, instance.variables);
  if (!caller) {
    execution.state.roots.add(flowScope);
    execution.state.pools.set(process, (execution.state.pools.get(process) ?? 0) + 1);
  }
  populate(execution, flowScope, start);
  return instance;
}

function callerAt({ node, flowScope }: Token): Caller {
  const lane = (node.hasCallersRole ? flowScope.instance.callers.at(-1)?.lane : undefined) ?? node.lane;
  const { id, name } = node.process;
  return Object.freeze({
    process: id,
    processName: name,
    element: node.id,
    name: node.name,
    ...(lane && { lane }),
  });
}

/** Each instance of a multi-instance sub-process writes to variables of its own; any other shares its parent's. */
export function startSubProcess(execution: ExecutionContext, owner: Token): void {
  const { variables, instance } = owner.flowScope;
  const ownVariables =
    owner.node.loop?.type === 'multi' ? { data: variables.data, written: noData } : variables;
  populate(execution, addScope(owner.node.body!, instance, owner, ownVariables), undefined);
}

function addScope(
  scope: Scope,
  instance: Instance,
  owner: Token | undefined,
  variables: VariableScope,
): ScopeInstance {
  const isInside = owner !== undefined && owner !== instance.caller;
  const flowScope: ScopeInstance = {
    scope,
    instance,
    owner,
    variables,
    iteration: isInside ? (owner.iteration ?? owner.flowScope.iteration) : undefined,
    tokens: new Set(),
    requests: [],
    joins: undefined,
    compensations: [],
    isInterrupted: false,
    isGone: false,
  };
  if (owner) owner.body = flowScope;
  return flowScope;
}

/** Arms the scope's event sub-processes, and puts down its first tokens. */
function populate(execution: ExecutionContext, flowScope: ScopeInstance, start: Node | undefined): void {
  for (const { body } of flowScope.scope.eventSubProcesses) arm(execution, body!.starts[0]!, flowScope);
  for (const node of entriesOf(flowScope.scope, start)) {
    execution.agenda.push({ step: 'enter', token: execution.addToken(node, flowScope) });
  }
  if (flowScope.tokens.size === 0) execution.agenda.push({ step: 'close', flowScope });
}

/** A scope with no token left is complete. */
export function closeScope(execution: ExecutionContext, flowScope: ScopeInstance): void {
  if (flowScope.isGone || flowScope.tokens.size > 0 || !disarm(execution, flowScope)) return;
  execution.removeScope(flowScope);
  const { owner } = flowScope;
  if (owner === undefined) {
    execution.state.roots.delete(flowScope);
    return;
  }
  owner.body = undefined;
  execution.behaviourOf(owner.node).completeBody!(execution, owner, flowScope);
}
