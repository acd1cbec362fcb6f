// A diagram as the oracle sees it.

export type Kind =
  | 'start'
  | 'task'
  | 'xor'
  | 'and'
  | 'or'
  | 'end'
  | 'terminate'
  | 'error'
  | 'escalate'
  | 'compensate'
  | 'sub'
  | 'call'
  | 'eventSub'
  | 'boundary';

/** Somebody outside answers the condition of either kind of loop. */
export type Loop =
  | { type: 'standard'; testBefore: boolean; maximum: number }
  | { type: 'multi'; sequential: boolean; count: number; hasCondition: boolean };

export interface Vertex {
  id: string;
  kind: Kind;
  /** For `sub`, `call` and `eventSub`. */
  inner?: Net;
  loop?: Loop;
  /** The activity that compensates this one. It is not among the net's vertices. */
  handler?: Vertex;
  startQuantity?: number;
  completionQuantity?: number;
  /** For `boundary`. */
  host?: string;
  /** For `boundary` and `eventSub`. */
  catches?: 'message' | 'error' | 'escalation' | 'compensate';
  interrupts?: boolean;
  /** For `compensate`: the one activity that it is for, and whether its token waits for the handlers. */
  activity?: string;
  waits?: boolean;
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

export const outOf = ({ edges }: Net, { id }: Vertex) => edges.filter(({ from }) => from === id);
export const into = ({ edges }: Net, { id }: Vertex) => edges.filter(({ to }) => to === id);
export const boundariesOf = ({ vertices }: Net, { id }: Vertex) => vertices.filter(({ host }) => host === id);
export const eventSubsOf = ({ vertices }: Net) => vertices.filter(({ kind }) => kind === 'eventSub');
export const startOf = ({ vertices }: Net) => vertices.find(({ kind }) => kind === 'start')!;

/** The edges, and the ids of the vertices, from which `edges` can be reached without passing `join`. */
export function upstream(net: Net, join: Vertex, edges: Edge[]) {
  const found = new Set<Edge | string>(edges);
  for (const each of found) {
    const id = typeof each === 'string' ? each : each.from;
    const vertex = net.vertices.find((other) => other.id === id)!;
    found.add(id);
    if (vertex.host) found.add(vertex.host);
    if (vertex !== join) for (const edge of into(net, vertex)) found.add(edge);
  }
  return found;
}
