import type { Consequence, Purpose } from '../api/entry.ts';
import type { FinalStatus, RunError } from '../api/run.ts';
import { counterName, requestId } from '../journal/request-id.ts';
import type { Flow, Node, Process } from '../model/model.ts';
import { dueOf, type Schedule } from '../model/schedule.ts';
import { catchesMessage } from '../model/traits.ts';
import { isoTime } from '../values/iso-time.ts';
import { merged, type JsonObject } from '../values/json.ts';
import type { Iteration, Request, ScopeInstance, State, Token, VariableScope } from './state.ts';
import type { Stepper } from './stepper/stepper.ts';

/** What the machine has to know of the diagrams and bindings that a run is on. */
export interface Plan {
  process(id: string): Process;
  /** None if the call is a plain task: its callee is a global task, missing or stood in for. */
  callee(call: Node): Process | undefined;
  /** Whether a handler stands in for a called process. */
  standsIn(call: Node): boolean;
  isCalled(process: Process): boolean;
  isBound(node: Node, slot: 'handler' | 'judge'): boolean;
  stepper(process: Process): Stepper;
}

/** Told of each node that a token reaches and each flow that it takes. */
export type Observer = (process: Process, passed: Node | Flow) => void;

/** Work that a move has left to do. Going through a list keeps the stack flat however long the diagram. */
export type AgendaItem =
  | { readonly step: 'enter' | 'activate' | 'perform' | 'depart'; readonly token: Token }
  | { readonly step: 'close'; readonly flowScope: ScopeInstance };

/** The pieces of one run, and the few ways in which they can be put down and picked up. */
export class ExecutionContext {
  readonly plan: Plan;
  readonly state: State;
  observer: Observer | undefined;

  // The rest lasts for one move.
  at = 0;
  /** The time from which timers count. */
  since = 0;
  agenda: AgendaItem[] = [];
  /** Tokens at signal throws. They wait until the other branches have come to rest, and so can hear. */
  signalling: Token[] = [];
  consequences: Consequence[] = [];
  /** So many of the oldest messages are known to have nowhere to go, until something new listens. */
  messagesTried = 0;

  constructor(plan: Plan, state: State) {
    this.plan = plan;
    this.state = state;
  }

  addToken(node: Node, flowScope: ScopeInstance, via?: Flow, parent?: Token, iteration?: Iteration): Token {
    const token: Token = {
      node,
      flowScope,
      via,
      parent,
      iteration,
      requests: [],
      children: undefined,
      body: undefined,
      loop: undefined,
      compensating: undefined,
      isDetached: false,
      isGone: false,
    };
    (parent ? (parent.children ??= new Set()) : flowScope.tokens).add(token);
    return token;
  }

  /** Takes a token away, with everything that was going on under it. */
  removeToken(token: Token): void {
    token.isGone = true;
    this.withdraw(token.requests);
    if (token.children) for (const child of token.children) this.removeToken(child);
    if (token.body) this.removeScope(token.body);
    const { parent, flowScope } = token;
    if (parent) parent.children!.delete(token);
    else if (flowScope.tokens.delete(token) && flowScope.tokens.size === 0)
      this.agenda.push({ step: 'close', flowScope });
  }

  clearScope(flowScope: ScopeInstance, spared?: Token): void {
    flowScope.isInterrupted = true;
    this.withdraw(flowScope.requests);
    for (const token of flowScope.tokens) if (token !== spared) this.removeToken(token);
    if (flowScope.joins) for (const join of flowScope.joins.values()) this.state.undecided.delete(join);
    flowScope.joins = undefined;
  }

  removeScope(flowScope: ScopeInstance): void {
    if (flowScope.isGone) return;
    flowScope.isGone = true;
    this.clearScope(flowScope);
  }

  open(
    purpose: Purpose,
    node: Node,
    holder: Token | ScopeInstance,
    data?: JsonObject,
    schedule?: Schedule,
  ): void {
    const token = 'node' in holder ? holder : undefined;
    const flowScope = token?.flowScope ?? (holder as ScopeInstance);
    const { path, counts } = flowScope.instance;
    const name = counterName(node.id, isMainPurpose(purpose, node) ? undefined : purpose);
    const occurrence = (counts.get(name) ?? 0) + 1;
    counts.set(name, occurrence);
    const due = schedule && dueOf(schedule);
    const request: Request = {
      id:
        path === '' && occurrence === 1 && name === node.id
          ? firstIdOf(node)
          : requestId(path, name, occurrence),
      purpose,
      node,
      flowScope,
      token,
      data: data ?? flowScope.variables.data,
      openedAt: this.at,
      since: this.since,
      schedule,
      due,
      question: undefined,
      attempts: 0,
      failures: 0,
      worker: undefined,
      retryAt: undefined,
      incident: undefined,
      wasTrue: false,
      isOpen: true,
    };
    holder.requests.push(request);
    const { requests, timed, listening, watching } = this.state;
    requests.set(request.id, request);
    if (due !== undefined) timed.add(request);
    if (isListener(request)) {
      listening.add(request);
      this.messagesTried = 0;
    }
    if (isWatcher(request)) watching.add(request);
    const opened = { type: 'opened', request: request.id, kind: purpose } as const;
    this.consequences.push(due === undefined ? opened : { ...opened, due: isoTime(due) });
  }

  close(request: Request): void {
    const held = (request.token ?? request.flowScope).requests;
    if (held.at(-1) === request) held.pop();
    else held.splice(held.indexOf(request), 1);
    this.#forget(request);
  }

  withdraw(requests: Request[]): void {
    if (requests.length === 0) return;
    for (const request of requests.splice(0)) {
      this.#forget(request);
      this.consequences.push({ type: 'withdrawn', request: request.id });
    }
  }

  #forget(request: Request): void {
    const { requests, timed, listening, watching } = this.state;
    request.isOpen = false;
    requests.delete(request.id);
    if (timed.size > 0) timed.delete(request);
    if (listening.size > 0) listening.delete(request);
    if (watching.size > 0) watching.delete(request);
  }

  write(variables: VariableScope, output: JsonObject | undefined): void {
    if (output === undefined) return;
    variables.data = merged(variables.data, output);
    if (variables.written) variables.written = merged(variables.written, output);
  }

  finish(status: FinalStatus, error?: RunError): void {
    for (const flowScope of this.state.roots) this.removeScope(flowScope);
    this.state.roots.clear();
    this.state.outcome = { status, error };
    const end = status === 'ended' ? this.state.main!.end : undefined;
    this.consequences.push({
      type: 'finished',
      status,
      ...(end !== undefined && { end }),
      ...(error && { error }),
    });
  }
}

const firstIds = new WeakMap<Node, string>();

/** The commonest id is one string for all runs, so it is built and hashed once. */
function firstIdOf(node: Node): string {
  let id = firstIds.get(node);
  if (id === undefined) firstIds.set(node, (id = requestId('', node.id, 1)));
  return id;
}

/** A node's other requests are counted apart, so that adding a loop or a check to it renumbers nothing. */
function isMainPurpose(purpose: Purpose, { type }: Node): boolean {
  switch (purpose) {
    case 'choice':
      return type === 'exclusive' || type === 'inclusive';
    case 'task':
      return type !== 'end';
    case 'call':
    case 'record':
    case 'timer':
    case 'message':
    case 'signal':
    case 'condition':
      return true;
    default:
      return false;
  }
}

function isListener({ purpose, node }: Request): boolean {
  return purpose === 'message' || purpose === 'signal' || (purpose === 'task' && catchesMessage(node));
}

function isWatcher({ purpose }: Request): boolean {
  return purpose === 'condition' || purpose === 'rearm';
}
