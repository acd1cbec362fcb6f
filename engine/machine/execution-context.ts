import type { Consequence, Purpose } from '../api/entry.ts';
import type { Rules } from '../api/rules.ts';
import type { FinalStatus, RunError } from '../api/run.ts';
import { counterName, requestId } from '../journal/request-id.ts';
import type { Event, Flow, Loop, Node, NodeType, Process } from '../model/model.ts';
import { dueOf, type Schedule } from '../model/schedule.ts';
import { memoized } from '../values/collections.ts';
import { isoTime } from '../values/iso-time.ts';
import type { Json, JsonObject } from '../values/json.ts';
import { carriedTo } from './activations.ts';
import { MostInstances, type StepLimits } from './most-instances.ts';
import { purposeTraits } from './purposes.ts';
import {
  holderOf,
  type Holder,
  type Instance,
  type Iteration,
  type Request,
  type ScopeInstance,
  type State,
  type Token,
} from './state.ts';
import { Stepper } from './stepper/stepper.ts';
import { dataOf, variablesOf } from './variables.ts';

/** What the machine has to know of the diagrams and bindings that a run is on. */
export interface Plan {
  readonly rules: Rules;
  readonly settings: { readonly limits: StepLimits };
  process(id: string): Process;
  /** None if the call is a plain task: its callee is a global task, missing or stood in for. */
  callee(call: Node): Process | undefined;
  /** Whether a handler stands in for a called process. */
  standsIn(call: Node): boolean;
  isCalled(process: Process): boolean;
  isBound(node: Node, slot: 'handler' | 'judge'): boolean;
  /** Whether the store is asked for an earlier decision before the work at the token's node. */
  recallsAt(token: Token): boolean;
  stepper(process: Process): Stepper;
}

/** Told of each node that a token reaches, of each whose work it has done, and of each flow that it takes. */
export type Observer = (instance: Instance, part: Node | Flow, how: 'reached' | 'passed') => void;

/**
 * Work that a move has left to do. Going through a list keeps the stack flat however long the diagram.
 * Whether a step is called at once or put on this list decides the order in which requests open, and stored
 * journals depend on that order.
 */
export type AgendaItem =
  | { readonly step: 'enter' | 'activate' | 'perform' | 'depart'; readonly token: Token }
  | { readonly step: 'close'; readonly flowScope: ScopeInstance };

/** What one type of element does. */
export interface ElementBehaviour {
  /** A token is at the element, and is past its join and its preconditions. */
  begin(execution: ExecutionContext, token: Token): void;
  /** If a token can wait at it: the task is done or the event has happened. The request is closed already. */
  complete?(execution: ExecutionContext, request: Request, output: JsonObject | undefined): void;
  /** If it can have output mappings: writes what they gave, and goes on. See `LocalData` for `result`. */
  proceed?(execution: ExecutionContext, token: Token, output: JsonObject | undefined, result?: Json): void;
  /** For an activity: starts its work once. A loop calls this for each turn. */
  perform?(execution: ExecutionContext, token: Token): void;
  /** For an activity that has a scope under it: no token is left in that scope. */
  completeBody?(execution: ExecutionContext, token: Token, body: ScopeInstance): void;
  /** For an element of which `isJoin` holds: a token has come by one of its flows. */
  join?(execution: ExecutionContext, token: Token): void;
  /** For an event that no flow leads to: it has caught its trigger. */
  fire?(execution: ExecutionContext, event: Node, firing: Firing): void;
}

export interface Firing {
  readonly flowScope: ScopeInstance;
  /** For a boundary event: the token at its activity. */
  readonly host: Token | undefined;
  /** It has been written, unless `mapsPayload` holds for the event. */
  readonly payload: JsonObject | undefined;
}

/** What one type of event does, at whichever element it is drawn. */
export interface EventBehaviour<Definition extends Event = Event> {
  /** Opens the request that waits for it. Left out if no request does. */
  arm?(execution: ExecutionContext, node: Node, holder: Holder, event: Definition): void;
  /** It has fired without interrupting: writes the payload and waits anew. Left out if `arm` does for that. */
  rearm?(execution: ExecutionContext, request: Request, payload: JsonObject | undefined): void;
  /** For an event with several definitions: the request of one of them has been resolved. */
  completePart?(execution: ExecutionContext, request: Request, payload: JsonObject | undefined): void;
  /** A token is at an end event that is about to write the record. */
  beforeRecord?(execution: ExecutionContext, token: Token): void;
  /** A token is at a throw or end event. Left out if the token only has to depart. */
  throw?(execution: ExecutionContext, token: Token, event: Definition): void;
}

/** What one type of loop does. Each turn has a token of its own, whose parent is the token at the activity. */
export interface LoopBehaviour<Definition extends Loop = Loop> {
  begin(execution: ExecutionContext, token: Token, loop: Definition): void;
  /** `output` is what the activity would have written; `result` is what a multi-instance one collects. */
  completeTurn(
    execution: ExecutionContext,
    turn: Token,
    loop: Definition,
    output: JsonObject | undefined,
    result: Json | undefined,
  ): void;
}

/** Behaviours call each other through these tables, so that shared code need not import any of them. */
export interface Behaviours {
  readonly elements: Readonly<Record<NodeType, ElementBehaviour>>;
  readonly events: Readonly<Record<Event['type'], EventBehaviour>>;
  readonly loops: Readonly<Record<Loop['type'], LoopBehaviour>>;
}

/** A run's tokens and open requests. Behaviours add and remove them only through these methods. */
export class ExecutionContext {
  readonly plan: Plan;
  readonly state: State;
  readonly behaviours: Behaviours;
  readonly mostInstances: MostInstances;
  observer: Observer | undefined;

  // The rest lasts for one move.
  /** The time of the move. */
  at = 0;
  /** The time from which timers count. */
  since = 0;
  /** The cycle that fires in this move passes over its other repetitions up to `at`. */
  skipsMissed = false;
  agenda: AgendaItem[] = [];
  /** Tokens at signal throws. They wait until the other branches have come to rest, so that those can catch it. */
  signalling: Token[] = [];
  /** The ad-hoc sub-processes in which tokens have moved. They are looked at once all have come to rest. */
  readonly changedAdHocs = new Set<ScopeInstance>();
  consequences: Consequence[] = [];
  /** How many of the oldest buffered messages are known to have no receiver. A new listener resets it. */
  messagesTried = 0;

  constructor(plan: Plan, state: State, behaviours: Behaviours) {
    this.plan = plan;
    this.state = state;
    this.behaviours = behaviours;
    this.mostInstances = new MostInstances(state);
  }

  behaviourOf({ type }: Node): ElementBehaviour {
    return this.behaviours.elements[type];
  }

  addToken(node: Node, flowScope: ScopeInstance, via?: Flow, parent?: Token, iteration?: Iteration): Token {
    const token: Token = {
      node,
      flowScope,
      via,
      parent,
      iteration,
      variables: (parent ?? flowScope).variables,
      local: undefined,
      requests: [],
      occurred: undefined,
      children: undefined,
      body: undefined,
      loop: undefined,
      compensating: undefined,
      isDetached: false,
      isOnSidePath: false,
      isGone: false,
    };
    (parent ? (parent.children ??= new Set()) : flowScope.tokens).add(token);
    return token;
  }

  /** A token that carries on the path of another, in the same scope. */
  addSuccessor({ flowScope, isOnSidePath, variables }: Token, node: Node, via?: Flow): Token {
    const token = this.addToken(node, flowScope, via);
    token.isOnSidePath = isOnSidePath;
    token.variables = carriedTo(node, variables);
    return token;
  }

  /** Takes a token away, with everything that was going on under it. */
  removeToken(token: Token): void {
    token.isGone = true;
    if (token.loop) this.mostInstances.noteSince(token);
    this.withdraw(token.requests);
    if (token.children) for (const child of token.children) this.removeToken(child);
    if (token.body) this.removeScope(token.body);
    const { parent, flowScope } = token;
    if (flowScope.adHoc) this.changedAdHocs.add(flowScope);
    if (parent) parent.children!.delete(token);
    else if (flowScope.tokens.delete(token) && flowScope.tokens.size === 0)
      this.agenda.push({ step: 'close', flowScope });
  }

  /** Interrupts a scope: takes away its tokens, its joins and the triggers of its event sub-processes. */
  clearScope(flowScope: ScopeInstance, spared?: Token): void {
    flowScope.isInterrupted = true;
    this.withdraw(flowScope.requests);
    for (const token of flowScope.tokens) if (token !== spared) this.removeToken(token);
    this.clearJoins(flowScope);
  }

  /** For joins whose tokens have been taken away. */
  clearJoins(flowScope: ScopeInstance): void {
    if (flowScope.joins) for (const join of flowScope.joins.values()) this.state.undecided.delete(join);
    flowScope.joins = undefined;
  }

  removeScope(flowScope: ScopeInstance): void {
    if (flowScope.isGone) return;
    flowScope.isGone = true;
    this.clearScope(flowScope);
  }

  /** Opens a request. It sees `data`, or else the data in its holder's sight as that is now. */
  open(purpose: Purpose, node: Node, holder: Holder, data?: JsonObject, schedule?: Schedule): void {
    const token = 'node' in holder ? holder : undefined;
    const flowScope = token?.flowScope ?? (holder as ScopeInstance);
    const { path, counts } = flowScope.instance;
    const traits = purposeTraits[purpose];
    const name = counterName(node.id, traits.isMain(node) ? undefined : purpose);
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
      data: data ?? dataOf(token ? variablesOf(token) : flowScope.variables),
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
      blocksCompletion: false,
      isOpen: true,
    };
    holder.requests.push(request);
    const { requests, timed, listening, watching } = this.state;
    requests.set(request.id, request);
    if (due !== undefined) timed.add(request);
    if (traits.listens?.(node)) {
      listening.add(request);
      this.messagesTried = 0;
    }
    if (traits.watchesData) watching.add(request);
    const opened = { type: 'opened', request: request.id, kind: purpose } as const;
    if (due !== undefined) this.consequences.push({ ...opened, due: isoTime(due) });
    else if (purpose === 'record' && this.isSideEnd(token!))
      this.consequences.push({ ...opened, isOnSidePath: true });
    else this.consequences.push(opened);
  }

  /** Whether the end that this token has reached counts only for want of one on the main path. */
  isSideEnd(token: Token): boolean {
    return token.isOnSidePath && this.plan.rules.keepsMainEnd;
  }

  /** For a request that was resolved. Unlike `withdraw`, it adds no consequence to the journal. */
  close(request: Request): void {
    const held = holderOf(request).requests;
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
    const { requests, timed, listening, watching, reminders } = this.state;
    request.isOpen = false;
    requests.delete(request.id);
    if (timed.size > 0) timed.delete(request);
    if (listening.size > 0) listening.delete(request);
    if (watching.size > 0) watching.delete(request);
    reminders?.delete(request);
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

/** The commonest id is one string for all runs, so it is built and hashed once. */
const firstIdOf = memoized(({ id }: Node) => requestId('', id, 1));
