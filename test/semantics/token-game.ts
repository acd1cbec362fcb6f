// The oracle: BPMN's token game, written from the standard and sharing no code with the engine. Where the standard
// leaves a choice, it follows docs/reference. Tokens lie on flows, as in a Petri net, and every rule is the slowest
// and plainest way to say it. This file has the rules of a scope, and stay.ts those of an activity.

import { boundariesOf, eventSubsOf, into, outOf, startOf, upstream } from './net.ts';
import type { Edge, Net, Vertex } from './net.ts';
import { newWait, Stay, type Place, type Scope, type Undo, type Wait } from './stay.ts';

/** One run of a process or a sub-process. */
export class Game implements Scope {
  lying: Edge[] = [];
  stays: Stay[] = [];
  /** For the messages that start its event sub-processes. */
  waits: Wait[] = [];
  /** What can be compensated, oldest first. */
  completed: Scope['completed'] = [];
  isInterrupted = false;
  hasFailed = false;
  readonly net: Net;
  readonly place: Place;

  constructor(net: Net, place: Place = {}) {
    this.net = net;
    this.place = place;
    for (const sub of eventSubsOf(net)) if (sub.catches === 'message') this.listen(sub);
    this.emit(startOf(net));
  }

  nested(net: Net, place: Place) {
    return new Game(net, place);
  }

  listen(sub: Vertex) {
    const wait = newWait(startOf(sub.inner!), 'message', this, this.place.index, () => {
      this.waits = this.waits.filter((each) => each !== wait);
      this.listen(sub);
      this.startEventSub(sub);
      return {};
    });
    this.waits.push(wait);
  }

  startEventSub(sub: Vertex) {
    if (sub.interrupts) this.clear();
    const stay = new Stay(sub, this);
    stay.perform(sub, this, this.place.index, () => stay.finish());
  }

  clear() {
    [this.lying, this.stays, this.waits, this.isInterrupted] = [[], [], [], true];
  }

  emit(vertex: Vertex, edges = outOf(this.net, vertex)) {
    for (let count = 0; count < (vertex.completionQuantity ?? 1); count++) this.lying.push(...edges);
  }

  /** To the activity's own boundary event, else to an event sub-process beside it, else outwards. */
  raise(what: 'error' | 'escalation', from?: Stay) {
    const catches = (vertex: Vertex) => vertex.catches === what && vertex !== from?.vertex;
    const boundary = from && boundariesOf(this.net, from.vertex).find(catches);
    const sub = this.isInterrupted ? undefined : eventSubsOf(this.net).find(catches);
    const { around } = this.place;
    if (boundary) from.trigger(boundary);
    else if (sub) this.startEventSub(sub);
    else if (around) around.game.raise(what, around);
    else if (what === 'error') {
      this.clear();
      this.hasFailed = true;
    }
  }

  /** Each completed activity is compensated once, the latest first. */
  takeUndos(activity: string | undefined): Undo[] {
    const meant = this.completed.filter((each) => activity === undefined || each.activity.id === activity);
    this.completed = this.completed.filter((each) => !meant.includes(each));
    return meant.toReversed().flatMap(({ undos }) => undos);
  }

  /** Oldest first. */
  allWaits(): Wait[] {
    const inner = this.stays.flatMap(({ waits, children }) => [
      ...waits,
      ...children.flatMap((child) => child.allWaits()),
    ]);
    return this.isEmpty() ? [] : [...this.waits, ...inner].sort((one, other) => one.born - other.born);
  }

  /** False if it does not come to rest. */
  settle() {
    for (let count = 0; count < 300; count++) if (!this.step(false) && !this.step(true)) return true;
    return false;
  }

  /** Inclusive joins go last, when nothing else can move. */
  step(inclusiveJoins: boolean): boolean {
    for (const stay of this.stays) {
      for (const child of stay.children) {
        if (child.step(inclusiveJoins)) return true;
        if (!child.isEmpty()) continue;
        stay.children = stay.children.filter((each) => each !== child);
        child.place.whenComplete!(child);
        return true;
      }
    }
    for (const edge of this.lying) {
      const vertex = this.net.vertices.find(({ id }) => id === edge.to)!;
      const taken = this.tokensFor(vertex, edge, inclusiveJoins);
      if (taken === undefined) continue;
      for (const token of taken) this.lying.splice(this.lying.indexOf(token), 1);
      this.arrive(vertex);
      return true;
    }
    return false;
  }

  /** The tokens with which a vertex begins, if it can. */
  tokensFor(vertex: Vertex, edge: Edge, inclusiveJoins: boolean): Edge[] | undefined {
    const { kind, startQuantity } = vertex;
    const incoming = into(this.net, vertex);
    if (startQuantity) {
      const there = this.lying.filter((each) => incoming.includes(each));
      return there.length >= startQuantity ? there.slice(0, startQuantity) : undefined;
    }
    if (kind !== 'and' && kind !== 'or') return [edge];
    const filled = incoming.filter((each) => this.lying.includes(each));
    if (filled.length === incoming.length) return filled;
    return kind === 'or' && inclusiveJoins && !this.mustWait(vertex, filled) ? filled : undefined;
  }

  arrive(vertex: Vertex) {
    const { kind } = vertex;
    if (kind === 'terminate') this.clear();
    else if (kind === 'error') this.raise('error');
    else if (kind === 'task' || kind === 'sub' || kind === 'call') new Stay(vertex, this).beginActivity();
    else if (kind === 'compensate') new Stay(vertex, this).compensate();
    else if ((kind === 'xor' || kind === 'or') && outOf(this.net, vertex).length > 1)
      new Stay(vertex, this).chooseEdges();
    else this.emit(vertex);
    if (kind === 'escalate') this.raise('escalation');
  }

  mustWait(join: Vertex, filled: Edge[]) {
    const empty = into(this.net, join).filter((edge) => !filled.includes(edge));
    const [toEmpty, toFilled] = [upstream(this.net, join, empty), upstream(this.net, join, filled)];
    const holding = this.stays.filter(({ vertex }) => vertex.waits !== false);
    const tokens = [...this.lying, ...holding.map(({ vertex }) => vertex.id)];
    return tokens.some((token) => toEmpty.has(token) && !toFilled.has(token));
  }

  isEmpty() {
    return this.lying.length + this.stays.length === 0;
  }

  status() {
    if (this.hasFailed) return 'failed';
    if (this.isEmpty()) return 'ended';
    return this.allWaits().length > 0 ? 'waiting' : 'stuck';
  }
}
