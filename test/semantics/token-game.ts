// The oracle: BPMN's token game, written from the standard and sharing no code with the engine.
// Tokens lie on flows, as in a Petri net, and every rule is the slowest and plainest way to say it.

export type Kind =
  'start' | 'task' | 'xor' | 'and' | 'or' | 'end' | 'terminate' | 'error' | 'sub' | 'boundary';

export interface Vertex {
  id: string;
  kind: Kind;
  /** For `sub`. */
  inner?: Net;
  /** For `boundary`: a message event (the message has the event's id) or an error event. */
  host?: string;
  catches?: 'message' | 'error';
  interrupts?: boolean;
}
export interface Edge {
  id: string;
  from: string;
  to: string;
}
export interface Net {
  vertices: Vertex[];
  edges: Edge[];
}

/** A task or gateway that waits, or a sub-process that runs. */
export interface Stay {
  vertex: Vertex;
  game: Game;
  child?: Game;
  born: number;
}

let births = 0;

export class Game {
  lying: Edge[] = [];
  stays: Stay[] = [];
  hasFailed = false;
  readonly net: Net;
  readonly around: Stay | undefined;

  constructor(net: Net, around?: Stay) {
    this.net = net;
    this.around = around;
    this.emit(net.vertices.find(({ kind }) => kind === 'start')!);
  }

  outOf = ({ id }: Vertex) => this.net.edges.filter(({ from }) => from === id);
  into = ({ id }: Vertex) => this.net.edges.filter(({ to }) => to === id);
  boundariesOf = ({ id }: Vertex) => this.net.vertices.filter(({ host }) => host === id);

  emit(vertex: Vertex, edges = this.outOf(vertex)) {
    this.lying.push(...edges);
  }

  finish(stay: Stay, edges?: Edge[]) {
    this.stays = this.stays.filter((each) => each !== stay);
    this.emit(stay.vertex, edges);
  }

  trigger(stay: Stay, boundary: Vertex) {
    if (boundary.interrupts) this.finish(stay, []);
    this.emit(boundary);
  }

  fail(stay: Stay | undefined) {
    const catcher = stay && this.boundariesOf(stay.vertex).find(({ catches }) => catches === 'error');
    if (catcher) return this.trigger(stay, catcher);
    [this.lying, this.stays] = [[], []];
    if (this.around) this.around.game.fail(this.around);
    else this.hasFailed = true;
  }

  allStays(): Stay[] {
    return this.stays
      .flatMap((stay) => [stay, ...(stay.child?.allStays() ?? [])])
      .sort((a, b) => a.born - b.born);
  }

  /** False if it does not come to rest. */
  settle() {
    for (let count = 0; count < 300; count++) if (!this.step(false) && !this.step(true)) return true;
    return false;
  }

  /** Inclusive joins go last, when nothing else can move. */
  step(inclusiveJoins: boolean): boolean {
    for (const stay of this.stays) {
      if (stay.child?.step(inclusiveJoins)) return true;
      if (stay.child?.isEmpty()) return (this.finish(stay), true);
    }
    for (const edge of this.lying) {
      const vertex = this.net.vertices.find(({ id }) => id === edge.to)!;
      const incoming = this.into(vertex);
      const filled = incoming.filter((each) => this.lying.includes(each));
      const joins = incoming.length > 1 && (vertex.kind === 'and' || vertex.kind === 'or');
      if (joins && filled.length < incoming.length) {
        if (vertex.kind === 'and' || !inclusiveJoins || this.mustWait(vertex, filled)) continue;
      }
      for (const taken of joins ? filled : [edge]) this.lying.splice(this.lying.indexOf(taken), 1);
      this.arrive(vertex);
      return true;
    }
    return false;
  }

  arrive(vertex: Vertex) {
    const asks =
      vertex.kind === 'task' || (['xor', 'or'].includes(vertex.kind) && this.outOf(vertex).length > 1);
    if (vertex.kind === 'terminate') [this.lying, this.stays] = [[], []];
    else if (vertex.kind === 'error') this.fail(undefined);
    else if (!asks && vertex.kind !== 'sub') this.emit(vertex);
    else {
      const stay: Stay = { vertex, game: this, born: births++ };
      if (vertex.inner) stay.child = new Game(vertex.inner, stay);
      this.stays.push(stay);
    }
  }

  /** The edges, and hosts, from which `edges` can be reached without passing `join`. */
  upstream(join: Vertex, edges: Edge[]) {
    const found = new Set<Edge | string>(edges);
    for (const each of found) {
      const id = typeof each === 'string' ? each : each.from;
      const vertex = this.net.vertices.find((other) => other.id === id)!;
      found.add(id);
      if (vertex.host) found.add(vertex.host);
      if (vertex !== join) for (const edge of this.into(vertex)) found.add(edge);
    }
    return found;
  }

  mustWait(join: Vertex, filled: Edge[]) {
    const toEmpty = this.upstream(
      join,
      this.into(join).filter((edge) => !filled.includes(edge)),
    );
    const toFilled = this.upstream(join, filled);
    const tokens = [...this.lying, ...this.stays.map(({ vertex }) => vertex.id)];
    return tokens.some((token) => toEmpty.has(token) && !toFilled.has(token));
  }

  isEmpty() {
    return this.lying.length + this.stays.length === 0;
  }

  status() {
    if (this.hasFailed) return 'failed';
    if (this.isEmpty()) return 'ended';
    const canMove = ({ child, game, vertex }: Stay) =>
      !child || game.boundariesOf(vertex).some(({ catches }) => catches === 'message');
    return this.allStays().some(canMove) ? 'waiting' : 'stuck';
  }
}
