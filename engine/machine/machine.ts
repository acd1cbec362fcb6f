import type { RunError } from '../api/run.ts';
import { ParleyError } from '../values/errors.ts';
import type { Consequence, Move, Resolved, Started } from '../api/entry.ts';
import { placeOf } from '../model/faults.ts';
import { listOf, show } from '../values/wording.ts';
import { closeRegion, perform } from './activities.ts';
import { Board, type Chore, type Observer, type Plan } from './execution-context.ts';
import { broadcastSignal, deliverLetter } from './delivery.ts';
import { activate, depart, enter } from './flow.ts';
import { fireInclusiveJoin } from './joins.ts';
import { startInstance } from './scopes.ts';
import { resolve } from './resolution.ts';
import type { Request, State, Token } from './state.ts';

/** After this many nodes in one move, tokens stop at `resume` requests, so that every move ends. */
const mostNodesPerMove = 10_000;

/**
 * The rules of BPMN, as a function from a state and a move to the next state. It reads no clock, calls no
 * handler and evaluates no text, so the same moves always lead to the same open requests.
 */
export class Machine {
  readonly state: State;
  /** Nodes reached and timers fired since this machine was made. */
  steps = 0;
  readonly #board: Board;

  constructor(plan: Plan, state: State, observer?: Observer) {
    this.state = state;
    this.#board = new Board(plan, state);
    this.#board.observer = observer;
  }

  /** Changes the state in place. */
  apply(move: Move, at: number): readonly Consequence[] {
    const board = this.#board;
    board.at = board.since = at;
    board.consequences = [];
    board.lettersTried = this.state.mail.length;
    if (move.type === 'refused' || move.type === 'notified') return board.consequences;
    this.state.updatedAt = at;
    switch (move.type) {
      case 'started':
        this.#start(move);
        break;
      case 'resolved':
        this.#resolve(move);
        break;
      case 'stopped':
        board.finish(move.status, move.status === 'stuck' ? this.#whyStuck() : undefined);
        break;
      default:
        this.#annotate(this.#request(move.request), move);
    }
    this.#settle();
    return board.consequences;
  }

  #request(id: string): Request {
    const request = this.state.requests.get(id);
    if (request) return request;
    const message = `run ${this.state.id}: its journal names the request ${show(id)}, but the diagram has ${listOf([...this.state.requests.keys()], 'and')} open.`;
    throw new ParleyError('INVALID_JOURNAL', message, { run: this.state.id, request: id });
  }

  #start({ process: id, startAt, input }: Started): void {
    const process = this.#board.plan.process(id);
    const start = startAt === undefined ? undefined : process.nodes.get(startAt);
    this.state.main = startInstance(this.#board, process, input, { path: '', start });
  }

  #resolve(move: Resolved): void {
    const request = this.#request(move.request);
    if (move.key !== undefined) this.state.keys.add(move.key);
    // What follows a timer follows from when it was due, even if nothing ran then.
    if (move.resolver === 'clock') {
      this.#board.since = Math.max(request.due ?? 0, request.since);
      this.steps++;
    }
    if (move.resolver === 'engine' && request.attempts === 0 && request.purpose !== 'condition') {
      this.#board.since = request.since;
    }
    resolve(this.#board, request, move);
  }

  #annotate(
    request: Request,
    move: Move & { type: 'attempted' | 'asked' | 'faulted' | 'released' | 'retried' },
  ): void {
    request.worker = request.retryAt = request.incident = undefined;
    switch (move.type) {
      case 'attempted':
        request.attempts = move.attempt;
        request.worker = move.worker;
        break;
      case 'asked':
        request.question = move;
        request.due = move.deadline === undefined ? undefined : Date.parse(move.deadline);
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

  #settle(): void {
    const board = this.#board;
    const { state } = this;
    const until = this.steps + mostNodesPerMove;
    do {
      for (const chore of board.chores) this.#do(chore, until);
      board.chores = [];
    } while (
      state.outcome === undefined &&
      ((state.undecided.size > 0 && fireInclusiveJoin(board)) ||
        broadcastSignal(board) ||
        (state.mail.length > 0 && deliverLetter(board)))
    );
    if (state.outcome !== undefined || state.requests.size > 0) return;
    if (state.roots.size === 0) board.finish('ended');
    else board.finish('stuck', this.#whyStuck());
  }

  #do(chore: Chore, until: number): void {
    const board = this.#board;
    if (chore.step === 'close') return closeRegion(board, chore.region);
    const { token } = chore;
    if (token.isGone) return;
    switch (chore.step) {
      case 'enter':
        return ++this.steps > until ? board.open('resume', token.node, token) : enter(board, token);
      case 'activate':
        return activate(board, token);
      case 'perform':
        this.steps++;
        return perform(board, token);
      case 'depart':
        return depart(board, token);
    }
  }

  #whyStuck(): RunError {
    const tokens = [...this.state.roots].flatMap((region) => [...region.tokens]);
    const innermost = ({ body, children }: Token): Token[] => [...(body?.tokens ?? []), ...(children ?? [])];
    let token = tokens[0]!;
    while (innermost(token).length > 0) token = innermost(token)[0]!;
    const { node, region } = token;
    const held = region.joins?.get(node)?.held;
    const empty = held && node.incoming.filter((flow) => !held.has(flow)).map(({ source }) => source.id);
    const waitsFor = empty ? `a token from ${listOf(empty, 'and')}` : 'something';
    const message = `${placeOf(node)}: it waits for ${waitsFor}, which nothing left in the run can bring.`;
    return { code: 'STUCK', message, process: node.process.id, element: node.id };
  }
}
