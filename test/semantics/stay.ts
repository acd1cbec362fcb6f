// The oracle's rules for whatever takes time: activities, their loops, choices and compensation.

import { boundariesOf, eventSubsOf, outOf, type Edge, type Loop, type Net, type Vertex } from './net.ts';

export type Roll = (bound: number) => number;
type Answer = { choice?: string[]; error?: { code: string } };

/** Something that the world has to do. */
export interface Wait {
  /** The element, the kind of request and the index, as the engine should show them. */
  readonly key: string;
  readonly game: Scope;
  readonly born: number;
  /** Does it in the game, and says how to do the same in the engine. */
  answer(roll: Roll): Answer;
}

/** A compensation handler, and the scope in which it runs. */
export interface Undo {
  readonly handler: Vertex;
  readonly home: Scope;
}

export interface Place {
  /** What it runs under: an activity, an event sub-process or a compensation throw. */
  readonly around?: Stay;
  /** For an event sub-process: the scope that it belongs to. */
  readonly beside?: Scope;
  /** Of the nearest multi-instance activity. */
  readonly index?: number;
  readonly whenComplete?: (scope: Scope) => void;
}

/** One run of a process or a sub-process, as the stays in it and around it see it. */
export interface Scope {
  readonly net: Net;
  readonly place: Place;
  stays: Stay[];
  completed: { activity: Vertex; undos: Undo[] }[];
  nested(net: Net, place: Place): Scope;
  emit(vertex: Vertex, edges?: Edge[]): void;
  raise(what: 'error' | 'escalation', from?: Stay): void;
  takeUndos(activity: string | undefined): Undo[];
  step(inclusiveJoins: boolean): boolean;
  isEmpty(): boolean;
  allWaits(): Wait[];
}

let births = 0;

/** How often each rule has been played, so that a test can tell that none was left out. */
export const played = new Map<string, number>();
const note = (rule: string) => played.set(rule, (played.get(rule) ?? 0) + 1);

export const keyOf = (element: string, kind: string, index: number | undefined) =>
  `${element} ${kind} ${index ?? '-'}`;

export function newWait(
  at: Vertex,
  kind: string,
  game: Scope,
  index: number | undefined,
  answer: Wait['answer'],
): Wait {
  return { key: keyOf(at.id, kind, index), game, born: births++, answer };
}

/** A token at a vertex, with all that goes on under it. Taking it out of its game cancels all of that. */
export class Stay {
  waits: Wait[] = [];
  children: Scope[] = [];
  readonly vertex: Vertex;
  readonly game: Scope;

  constructor(vertex: Vertex, game: Scope) {
    this.vertex = vertex;
    this.game = game;
    game.stays.push(this);
  }

  waitFor(at: Vertex, kind: string, index: number | undefined, answer: Wait['answer']) {
    const wait = newWait(at, kind, this.game, index, (roll) => {
      this.waits = this.waits.filter((each) => each !== wait);
      return answer(roll);
    });
    this.waits.push(wait);
  }

  finish(edges?: Edge[]) {
    this.game.stays = this.game.stays.filter((each) => each !== this);
    this.game.emit(this.vertex, edges);
  }

  chooseEdges() {
    const { vertex, game } = this;
    this.waitFor(vertex, 'choice', game.place.index, (roll) => {
      const edges = outOf(game.net, vertex);
      const surely = edges[roll(edges.length)]!;
      const taken = edges.filter((edge) => edge === surely || (vertex.kind === 'or' && roll(2) === 0));
      this.finish(taken);
      return { choice: taken.map(({ id }) => id) };
    });
  }

  beginActivity() {
    const { vertex, game } = this;
    for (const boundary of boundariesOf(game.net, vertex))
      if (boundary.catches === 'message') this.listen(boundary);
    if (vertex.startQuantity) note('start quantity');
    if (vertex.loop?.type === 'standard') this.repeat(vertex.loop, 0);
    else if (vertex.loop) this.forEach(vertex.loop);
    else this.turn(game.place.index, () => this.complete());
  }

  listen(boundary: Vertex) {
    this.waitFor(boundary, 'message', this.game.place.index, () => {
      this.listen(boundary);
      this.trigger(boundary);
      return {};
    });
  }

  trigger(boundary: Vertex) {
    if (boundary.interrupts) this.finish([]);
    this.game.emit(boundary);
  }

  /** Does the work of an activity once: this one's, or that of a compensation handler from `home`. */
  perform(activity: Vertex, home: Scope, index: number | undefined, then: (body?: Scope) => void) {
    const { kind, inner, catches, interrupts } = activity;
    if (kind === 'eventSub') note(`${catches} event sub-process${interrupts ? ', interrupting' : ''}`);
    if (inner) {
      const beside = kind === 'eventSub' ? home : undefined;
      const place = { around: this, beside, index: kind === 'call' ? undefined : index, whenComplete: then };
      this.children.push(this.game.nested(inner, place));
      return;
    }
    this.waitFor(activity, 'task', index, (roll) => {
      const fails = roll(this.catchesErrors() ? 6 : 60) === 0;
      if (fails) this.game.raise('error', this);
      else then();
      return fails ? { error: { code: 'E' } } : {};
    });
  }

  /** Only to make a failure likelier where the game goes on after it. */
  catchesErrors(): boolean {
    const { net, place } = this.game;
    const events = [...boundariesOf(net, this.vertex), ...eventSubsOf(net)];
    return events.some(({ catches }) => catches === 'error') || place.around?.catchesErrors() === true;
  }

  /** Each run of a body is compensated by itself: by its event sub-process for that, or else step by step. */
  turn(index: number | undefined, then: () => void) {
    const { vertex, game } = this;
    this.perform(vertex, game, index, (body) => {
      if (body && !vertex.handler) {
        const handler = eventSubsOf(body.net).find(({ catches }) => catches === 'compensate');
        const steps = () => (vertex.kind === 'call' ? [] : body.takeUndos(undefined));
        game.completed.push({ activity: vertex, undos: handler ? [{ handler, home: body }] : steps() });
      }
      then();
    });
  }

  /** A handler on the boundary compensates the whole activity once, however often that looped. */
  complete() {
    const { vertex, game } = this;
    if (vertex.handler)
      game.completed.push({ activity: vertex, undos: [{ handler: vertex.handler, home: game }] });
    this.finish();
  }

  askWhether(yes: () => void, no: () => void) {
    this.waitFor(this.vertex, 'choice', this.game.place.index, (roll) => {
      const isYes = roll(2) === 0;
      (isYes ? yes : no)();
      return { choice: [isYes ? 'yes' : 'no'] };
    });
  }

  repeat(loop: Loop & { type: 'standard' }, done: number) {
    const again = () => this.turn(this.game.place.index, () => this.repeat(loop, done + 1));
    if (done > 1) note('standard loop');
    if (done === loop.maximum) this.complete();
    else if (done === 0 && !loop.testBefore) again();
    else this.askWhether(again, () => this.complete());
  }

  forEach({ count, sequential, hasCondition }: Loop & { type: 'multi' }) {
    let left = count;
    const start = (index: number) => {
      const goOn = () => {
        if (index > 0) note(sequential ? 'sequential instances' : 'parallel instances');
        if (--left === 0) this.complete();
        else if (sequential) start(index + 1);
      };
      this.turn(index, () => (hasCondition ? this.askWhether(() => this.complete(), goOn) : goOn()));
    };
    if (count === 0) this.complete();
    for (let index = 0; index < (sequential ? Math.min(count, 1) : count); index++) start(index);
  }

  compensate() {
    const { vertex, game } = this;
    const undos = [game, game.place.beside].flatMap((each) => each?.takeUndos(vertex.activity) ?? []);
    if (undos.length > 1) note('several compensations');
    if (!vertex.waits) game.emit(vertex);
    const next = () => {
      const undo = undos.shift();
      if (undo === undefined) return this.finish(vertex.waits ? undefined : []);
      if (game.place.beside) note('compensation from an event sub-process');
      this.perform(undo.handler, undo.home, undo.home.place.index, next);
    };
    next();
  }
}
