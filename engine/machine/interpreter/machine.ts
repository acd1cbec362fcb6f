import type { Consequence, Kept, Move, Resolved, Started } from '../../api/entry.ts';
import type { RunError } from '../../api/run.ts';
import { passingOf } from '../../journal/request-history.ts';
import { placeOf } from '../../model/faults.ts';
import { ParleyError } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { listOf, show } from '../../values/wording.ts';
import { crashesAfter } from '../crashes.ts';
import { continueAdHoc } from '../elements/ad-hoc-sub-process.ts';
import { fireInclusiveJoin } from '../elements/inclusive-gateway.ts';
import { deliverMessage } from '../events/message.ts';
import { broadcastSignal } from '../events/signal.ts';
import { ExecutionContext, type AgendaItem, type Observer, type Plan } from '../execution-context.ts';
import { beginTurn } from '../lifecycle/activity.ts';
import { activate, depart, enter } from '../lifecycle/flow.ts';
import { whatIsAwaited } from '../lifecycle/join.ts';
import { purposeTraits } from '../purposes.ts';
import { beginReminders, noteReminder } from '../reminders.ts';
import { Counterparts, type Edit } from '../reposition/counterparts.ts';
import { checkPositions } from '../reposition/obstacles.ts';
import { rebind, renameIds } from '../reposition/rebind.ts';
import { withdrawOutdated } from '../reposition/triggers.ts';
import { closeScope, startInstance } from '../scopes.ts';
import type { Request, State, Token } from '../state.ts';
import { arm } from '../triggers.ts';
import { update } from '../update.ts';
import { scopesOf } from '../walk.ts';
import { behaviours } from './behaviours.ts';
import { resolve } from './resolutions.ts';

/** After this many nodes in one move, tokens stop at `resume` requests, so that every move ends. */
const mostNodesPerMove = 10_000;

/**
 * Applies moves to a run's state by the rules of BPMN. It reads no clock, calls no handler and evaluates no
 * text, so the same moves always lead to the same open requests.
 */
export class Machine {
  readonly state: State;
  /** Nodes reached and timers fired since this machine was made. */
  steps = 0;
  readonly #execution: ExecutionContext;

  constructor(plan: Plan, state: State, observer?: Observer) {
    this.state = state;
    this.#execution = new ExecutionContext(plan, state, behaviours);
    this.#execution.observer = observer;
  }

  /** Changes the state in place. */
  apply(move: Move, at: number): readonly Consequence[] {
    const execution = this.#beginMove(at);
    execution.skipsMissed = move.type === 'resolved' && move.skipsMissed === true;
    if ((move.type === 'resolved' || move.type === 'refused') && move.kept !== undefined)
      this.state.keptMessages?.delete(move.kept);
    if (move.type === 'reminded') noteReminder(this.state, this.#request(move.request), at);
    // The run has not moved by these, so it keeps its `updatedAt`.
    if (move.type === 'refused' || move.type === 'notified' || move.type === 'reminded')
      return execution.consequences;
    this.state.updatedAt = at;
    execution.mostInstances.noteMove(move, this.steps);
    switch (move.type) {
      case 'started':
        this.#start(move);
        break;
      case 'resolved':
        this.#resolve(move);
        break;
      case 'updated':
        update(this.state, move, move.seenBy === undefined ? undefined : this.#request(move.seenBy));
        break;
      case 'passed':
        this.#request(move.request).passed = passingOf(move, isoTime(at));
        break;
      case 'kept':
        this.#keep(move, at);
        break;
      case 'stopped':
        execution.finish(move.status, move.status === 'stuck' ? this.#whyStuck() : undefined);
        break;
      case 'attempted':
      case 'cleared':
      case 'asked':
      case 'faulted':
      case 'released':
      case 'retried':
        this.#annotate(this.#request(move.request), move);
    }
    this.#settle();
    execution.mostInstances.lowerPast(execution.plan.settings.limits, this.steps);
    return execution.consequences;
  }

  /**
   * For a state that is still on the diagrams before an edit: moves it to this machine's, with every token where it
   * stands. It throws an `Obstacle` if that cannot be done, and the state is then of no further use.
   */
  reposition(edit: Edit, at: number): readonly Consequence[] {
    const execution = this.#beginMove(at);
    const counterparts = new Counterparts(edit);
    checkPositions(this.state, edit, counterparts);
    const armings = withdrawOutdated(execution, counterparts);
    rebind(this.state, counterparts);
    renameIds(this.state, edit);
    for (const { node, holder } of armings) arm(execution, node, holder);
    // A scope that has no token left may have waited only for an event that is gone.
    for (const flowScope of scopesOf(this.state)) execution.agenda.push({ step: 'close', flowScope });
    this.#settle();
    return execution.consequences;
  }

  #beginMove(at: number): ExecutionContext {
    const execution = this.#execution;
    execution.at = execution.since = at;
    execution.consequences = [];
    execution.messagesTried = this.state.bufferedMessages.length;
    return execution;
  }

  #request(id: string): Request {
    const request = this.state.requests.get(id);
    if (request) return request;
    const message = `run ${this.state.id}: its journal names the request ${show(id)}, but the diagram has ${listOf([...this.state.requests.keys()], 'and')} open.`;
    throw new ParleyError('INVALID_JOURNAL', message, { run: this.state.id, request: id });
  }

  #start({ process: id, startAt, input, correlationKey }: Started): void {
    if (correlationKey !== undefined) this.state.correlationKey = correlationKey;
    const process = this.#execution.plan.process(id);
    const start = startAt === undefined ? undefined : process.nodes.get(startAt);
    this.state.main = startInstance(this.#execution, process, input, { path: '', start });
  }

  #keep(move: Kept, at: number): void {
    const { state } = this;
    const kept = (state.keptMessages ??= new Map());
    // Only from the front, so that keeping many stays linear.
    for (const { number, until } of kept.values()) {
      if (Date.parse(until) > at) break;
      kept.delete(number);
    }
    kept.set((state.lastKept = move.number), move);
    if (move.key !== undefined) state.keys.add(move.key);
  }

  #resolve(move: Resolved): void {
    const request = this.#request(move.request);
    if (move.key !== undefined) this.state.keys.add(move.key);
    // What follows a timer follows from when it was due, even if nothing ran then.
    if (move.resolver === 'clock') {
      this.#execution.since = Math.max(request.due ?? 0, request.since);
      this.steps++;
    }
    // The engine's own work takes no time, so it does not delay the timers that follow it.
    if (
      move.resolver === 'engine' &&
      request.attempts === 0 &&
      !purposeTraits[request.purpose].restartsTime
    ) {
      this.#execution.since = request.since;
    }
    resolve(this.#execution, request, move);
  }

  /** For the moves that leave their request open. */
  #annotate(
    request: Request,
    move: Move & { type: 'attempted' | 'cleared' | 'asked' | 'faulted' | 'released' | 'retried' },
  ): void {
    const crashes = crashesAfter(move, request);
    if (crashes !== request.crashes) request.crashes = crashes;
    if (move.type === 'cleared') return;
    if (move.type === 'released' || move.type === 'retried')
      request.requeued = { at: this.state.updatedAt, incident: request.incident };
    else if (request.requeued) request.requeued = undefined;
    request.worker = request.retryAt = request.incident = undefined;
    switch (move.type) {
      case 'attempted':
        request.attempts = move.attempt;
        request.worker = move.worker;
        break;
      case 'asked':
        request.question = move;
        request.due = move.deadline === undefined ? undefined : Date.parse(move.deadline);
        beginReminders(this.state, request, this.#execution.at);
        if (!move.card?.isFollowUp)
          request.flowScope.instance.lastAsked = { openedAt: request.openedAt, due: request.due };
        break;
      case 'faulted':
        request.attempts = Math.max(request.attempts, move.attempt);
        request.failures++;
        if (move.retryAt === undefined) request.incident = move.error;
        else request.retryAt = Date.parse(move.retryAt);
        break;
      case 'released':
        break;
      case 'retried':
        request.failures = 0;
        break;
    }
    if ((request.due ?? request.retryAt) === undefined) this.state.timed.delete(request);
    else this.state.timed.add(request);
  }

  /**
   * Works off the agenda, which grows meanwhile, until every token is at rest. Only then can an inclusive join
   * fire, a signal be broadcast, a message be delivered or an ad-hoc sub-process go on: one of them, in that order,
   * and then all over again.
   */
  #settle(): void {
    const execution = this.#execution;
    const { state } = this;
    const until = this.steps + mostNodesPerMove;
    do {
      for (const item of execution.agenda) this.#do(item, until);
      execution.agenda = [];
    } while (
      state.outcome === undefined &&
      ((state.undecided.size > 0 && fireInclusiveJoin(execution)) ||
        broadcastSignal(execution) ||
        (state.bufferedMessages.length > 0 && deliverMessage(execution)) ||
        continueAdHoc(execution))
    );
    if (state.outcome !== undefined || state.requests.size > 0) return;
    if (state.roots.size === 0) execution.finish('ended');
    else execution.finish('stuck', this.#whyStuck());
  }

  #do(item: AgendaItem, until: number): void {
    const execution = this.#execution;
    if (item.step === 'close') return closeScope(execution, item.flowScope);
    const { token } = item;
    if (token.isGone) return;
    switch (item.step) {
      case 'enter':
        return ++this.steps > until ? execution.open('resume', token.node, token) : enter(execution, token);
      case 'activate':
        return activate(execution, token);
      case 'perform':
        this.steps++;
        return beginTurn(execution, token);
      case 'depart':
        return depart(execution, token);
    }
  }

  #whyStuck(): RunError {
    const tokens = [...this.state.roots].flatMap((flowScope) => [...flowScope.tokens]);
    const innermost = ({ body, children }: Token): Token[] =>
      [...(body?.tokens ?? []), ...(children ?? [])].filter(({ node }) => node.type !== 'chooser');
    let token = tokens[0]!;
    while (innermost(token).length > 0) token = innermost(token)[0]!;
    const { node, flowScope } = token;
    const join = flowScope.joins?.get(node);
    const waitsFor = join ? whatIsAwaited(join) : 'something';
    const message = `${placeOf(node)}: it waits for ${waitsFor}, which nothing left in the run can bring.`;
    return { code: 'STUCK', message, process: node.process.id, element: node.id };
  }
}
