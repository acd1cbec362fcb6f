import type { Edge, Kind, Loop, Net, Vertex } from './net.ts';
import type { Roll } from './stay.ts';

/** A whole number below `bound`, from a seed. */
export function dice(seed: number) {
  let state = seed * 2654435761 + 1;
  return (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

interface Place {
  readonly prefix: string;
  readonly depth: number;
  /** It cannot complete in the move that starts it, so the order in which activities complete is never in doubt. */
  readonly beginsWithTask?: boolean;
  /** For an event sub-process: the activities around it. */
  readonly beside?: readonly Vertex[];
  /** Its owner has no other way to be compensated. */
  readonly mayCompensate?: boolean;
}

const isActivity = ({ kind }: Vertex) => kind === 'task' || kind === 'sub' || kind === 'call';

/**
 * Unstructured: any node may lead to any other, backwards too. Only a task leads to a throw, or to a terminate or
 * error end, and with one token, since the standard leaves open who wins when they race. Without `gateways` it is
 * mostly a chain of activities, which gets further before it is stuck.
 */
export function randomNet(roll: Roll, gateways: boolean): Net {
  const pick = <T>(items: readonly T[]) => items[roll(items.length)]!;

  // Whether an activity that is over at once races an inclusive join is left open too.
  const fewestInstances = gateways ? 1 : 0;
  const randomLoop = (): Loop =>
    roll(2) === 0
      ? { type: 'standard', testBefore: roll(2) === 0, maximum: 1 + roll(3) }
      : {
          type: 'multi',
          sequential: roll(2) === 0,
          count: Math.max(fewestInstances, roll(4)),
          hasCondition: roll(3) === 0,
        };

  function activity(id: string, kind: Kind, depth: number): Vertex {
    const loop = roll(4) === 0 ? randomLoop() : undefined;
    const undoing = { prefix: `${id}u_`, depth: depth + 1, beginsWithTask: true };
    const handler: Vertex | undefined =
      roll(kind === 'task' ? 2 : 4) > 0
        ? undefined
        : depth < 2 && roll(5) === 0
          ? { id: `${id}u`, kind: 'sub', inner: net(undoing) }
          : { id: `${id}u`, kind: 'task' };
    if (kind === 'task') return { id, kind, loop, handler };
    const beginsWithTask = kind === 'call' || loop !== undefined || handler !== undefined || roll(3) > 0;
    const inner = net({
      prefix: `${id}_`,
      depth: depth + 1,
      beginsWithTask,
      mayCompensate: beginsWithTask && !handler,
    });
    return { id, kind, loop, handler, inner };
  }

  function step(id: string, { depth, beginsWithTask }: Place, isFirst: boolean): Vertex {
    if (isFirst && beginsWithTask)
      return { id, kind: 'task', handler: roll(2) ? { id: `${id}u`, kind: 'task' } : undefined };
    if (roll(10) < (gateways ? 6 : 1))
      return { id, kind: pick(gateways ? (['xor', 'and', 'or'] as const) : (['xor', 'and'] as const)) };
    return activity(id, depth < 2 && roll(4) === 0 ? pick(['sub', 'sub', 'call'] as const) : 'task', depth);
  }

  function eventSubs({ prefix, depth, mayCompensate }: Place, beside: readonly Vertex[]): Vertex[] {
    const triggers = (['message', 'error', 'escalation'] as const).filter(() => roll(5) === 0);
    const all = mayCompensate && roll(2) === 0 ? [...triggers, 'compensate' as const] : triggers;
    return (depth > 2 ? [] : all).map((catches) => {
      const id = `${prefix}on_${catches}`;
      const inner = net({ prefix: `${id}_`, depth: depth + 2, beginsWithTask: true, beside });
      const interrupts = catches === 'error' || (catches !== 'compensate' && roll(2) === 0);
      return { id, kind: 'eventSub', catches, interrupts, inner };
    });
  }

  function net(place: Place): Net {
    const { prefix, depth, beside = [] } = place;
    const steps = Array.from({ length: depth ? 1 + roll(3) : 2 + roll(9) }, (_, index) =>
      step(`${prefix}${index}`, place, index === 0),
    );
    const activities = steps.filter(isActivity);
    const start: Vertex = { id: `${prefix}start`, kind: 'start' };
    const end: Vertex = { id: `${prefix}end`, kind: 'end' };
    const vertices = [start, ...steps, end, ...eventSubs(place, activities)];
    const catchesEscalation = vertices.some(({ catches }) => catches === 'escalation');
    const edges: Edge[] = [];
    const join = (from: Vertex, to: Vertex) =>
      edges.push({ id: `${prefix}f${edges.length}`, from: from.id, to: to.id });
    const add = (from: Vertex | undefined, vertex: Vertex) => {
      vertices.push(vertex);
      if (from) join(from, vertex);
      return vertex;
    };
    const ahead = (index: number) => steps[index + 1 + roll(3)] ?? end;

    join(start, steps[0]!);
    steps.forEach((from, index) => {
      const next = steps[index + 1] ?? end;
      // A loop with no instances would let its token through in the move that brought it.
      const takesTime = from.kind === 'task' && !(from.loop?.type === 'multi' && from.loop.count === 0);
      const event = takesTime ? roll(place.beside ? 8 : 20) : Infinity;
      const id = `${from.id}then`;
      if (event < 4) {
        const only = roll(4) === 0 ? pick([...activities, ...beside]).id : undefined;
        join(add(from, { id, kind: 'compensate', activity: only, waits: roll(5) > 0 }), next);
      } else if (event === 4) add(from, { id, kind: pick(['terminate', 'error'] as const) });
      else if (event < (catchesEscalation ? 14 : 7)) join(add(from, { id, kind: 'escalate' }), next);
      else {
        join(from, next);
        const extra = isActivity(from) ? Number(roll(6) === 0) : roll(3);
        for (let count = 0; count < extra; count++)
          join(from, from.kind !== 'and' && roll(4) === 0 ? steps[roll(index + 1)]! : ahead(index));
        if (isActivity(from) && roll(12) === 0) from.completionQuantity = 2;
      }
      for (const catches of isActivity(from) ? (['message', 'error', 'escalation'] as const) : []) {
        if (roll(5) > 0 || (catches === 'escalation' && from.kind === 'task')) continue;
        const interrupts = catches === 'error' || roll(2) === 0;
        const boundary: Vertex = {
          id: `${from.id}${catches}`,
          kind: 'boundary',
          host: from.id,
          catches,
          interrupts,
        };
        join(add(undefined, boundary), ahead(index));
      }
    });
    for (const each of activities) {
      const sources = edges
        .filter(({ to }) => to === each.id)
        .map(({ from }) => vertices.find(({ id }) => id === from)!);
      const mayGetSeveral = sources.length > 1 || sources[0]?.completionQuantity !== undefined;
      if (mayGetSeveral && each !== steps[0] && roll(6) === 0) each.startQuantity = 2;
    }
    return { vertices, edges };
  }

  return net({ prefix: 'n', depth: 0 });
}
