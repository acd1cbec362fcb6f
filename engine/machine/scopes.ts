import type { Caller } from '../api/run.ts';
import { hasEvent } from '../model/event-parts.ts';
import { eventStartsOf } from '../model/graph.ts';
import { replacesResult } from '../model/mappings.ts';
import type { Node, Process, Scope } from '../model/model.ts';
import { entriesOf, usualStart } from '../model/traits.ts';
import { noData, type JsonObject } from '../values/json.ts';
import { disarm } from './disarm.ts';
import type { ExecutionContext } from './execution-context.ts';
import { mapsPayload } from './mappings.ts';
import type { Instance, ScopeInstance, Token, VariableScope } from './state.ts';
import { arm } from './triggers.ts';
import { copyOf, innerVariables, outerVariables, variablesOf } from './variables.ts';

const noCallers: readonly Caller[] = Object.freeze([]);

/** Starts a process: for the token of a call activity, or as a root of the run. */
export function startInstance(
  execution: ExecutionContext,
  process: Process,
  input: JsonObject,
  { path, caller, start }: { readonly path: string; readonly caller?: Token; readonly start?: Node },
): Instance {
  const isPayload = mapsInput(start ?? usualStart(process.scope));
  const instance: Instance = {
    process,
    path,
    caller,
    callers: caller ? Object.freeze([...caller.flowScope.instance.callers, callerAt(caller)]) : noCallers,
    counts: new Map(),
    variables: outerVariables(isPayload ? noData : input),
    end: undefined,
    record: undefined,
    hasMainEnd: false,
  };
  const flowScope = addScope(process.scope, instance, caller, instance.variables);
  if (!caller) {
    execution.state.roots.add(flowScope);
    execution.state.pools.set(process, (execution.state.pools.get(process) ?? 0) + 1);
  }
  populate(execution, flowScope, start, isPayload ? input : undefined);
  return instance;
}

/** The input stands for the payload of a message or signal, of which only what is mapped enters the data. */
function mapsInput(start: Node | undefined): boolean {
  return (
    start !== undefined && replacesResult(start) && (hasEvent(start, 'message') || hasEvent(start, 'signal'))
  );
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

export function startSubProcess(execution: ExecutionContext, owner: Token): void {
  const flowScope = addScope(owner.node.body!, owner.flowScope.instance, owner, variablesInside(owner));
  populate(execution, flowScope, undefined, owner.local?.output);
}

/** Each instance of a multi-instance sub-process sees what it has written itself, and that is its result. */
function variablesInside(owner: Token): VariableScope {
  const { loop } = owner.node;
  if (loop?.type !== 'multi') return variablesOf(owner);
  return loop.sharesData
    ? innerVariables(variablesOf(owner), 'instance', noData)
    : copyOf(variablesOf(owner));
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
    occurred: undefined,
    joins: undefined,
    compensations: [],
    adHoc: undefined,
    isInterrupted: false,
    isGone: false,
  };
  if (owner) owner.body = flowScope;
  return flowScope;
}

/** Puts down the scope's first tokens. `payload` is for a start event that has yet to map it. */
function populate(
  execution: ExecutionContext,
  flowScope: ScopeInstance,
  start: Node | undefined,
  payload: JsonObject | undefined,
): void {
  const { scope } = flowScope;
  const entries = scope.chooser ? [scope.chooser] : entriesOf(scope, start);
  // Event sub-processes may read what the start event maps, so that arms them itself.
  if (entries[0]?.type !== 'start' || !mapsPayload(entries[0])) armEventSubProcesses(execution, flowScope);
  for (const node of entries) {
    const token = execution.addToken(node, flowScope);
    if (payload) token.local = { output: payload };
    execution.agenda.push({ step: 'enter', token });
  }
  if (flowScope.tokens.size === 0) execution.agenda.push({ step: 'close', flowScope });
}

export function armEventSubProcesses(execution: ExecutionContext, flowScope: ScopeInstance): void {
  for (const start of eventStartsOf(flowScope.scope)) arm(execution, start, flowScope);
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
