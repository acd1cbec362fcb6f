import { elementIn } from '../../journal/request-id.ts';
import { show } from '../../values/wording.ts';
import type { Instance, State } from '../state.ts';
import { scopesOf } from '../walk.ts';
import { Obstacle, type Counterparts, type Edit } from './counterparts.ts';

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** These fields say only where something came from, which may be gone. */
const dispensable = new Set(['via', 'event']);

/**
 * Makes a state point at the edited model. It goes through all that the state holds, as a snapshot does, so it need
 * not know where each element keeps its parts.
 */
export function rebind(state: State, counterparts: Counterparts): void {
  const objects = new Set<object>([state]);
  const rebound = (value: unknown, isNeeded = true): unknown => {
    if (!counterparts.isPart(value)) {
      // Only data is frozen, and that holds no part of the model.
      if (typeof value === 'object' && value !== null && !Object.isFrozen(value)) objects.add(value);
      return value;
    }
    const counterpart = counterparts.of(value);
    if (counterpart !== undefined || !isNeeded) return counterpart;
    const what = 'id' in value ? show(value.id) : 'a sub-process';
    throw new Obstacle(
      `the run still needs ${what}, as for a compensation or a message, but today's diagram lacks it.`,
    );
  };
  for (const object of objects) {
    if (object instanceof Map) {
      const pairs = [...object].map(([key, value]) => [rebound(key), rebound(value, false)] as const);
      object.clear();
      for (const [key, value] of pairs) if (value !== undefined) object.set(key, value);
    } else if (object instanceof Set) {
      const items = [...object].map((item) => rebound(item));
      object.clear();
      for (const item of items) object.add(item);
    } else {
      for (const [key, value] of Object.entries(object)) {
        const now = rebound(value, !dispensable.has(key));
        if (now !== value) Object.assign(object, { [key]: now });
      }
    }
  }
}

/** After `rebind`: gives requests and instances the ids that their elements have now. People may hold the old ones. */
export function renameIds(state: State, edit: Edit): void {
  for (const instance of new Set(scopesOf(state).map((flowScope) => flowScope.instance)))
    renameIn(instance, edit);
  const formerIds = new Map([...(state.formerIds ?? [])].map(([former, id]) => [former, edit.requestId(id)]));
  const requests = [...state.requests.values()];
  state.requests.clear();
  for (const request of requests) {
    const id = edit.requestId(request.id);
    if (id !== request.id) {
      formerIds.set(request.id, id);
      Object.assign(request, { id, firstId: request.firstId ?? request.id });
    }
    state.requests.set(id, request);
  }
  state.formerIds = formerIds;
}

function renameIn(instance: Writable<Instance>, edit: Edit): void {
  const { process, path, end, counts } = instance;
  if (path !== '') instance.path = `${edit.requestId(path.slice(0, -1))}/`;
  if (end !== undefined) instance.end = edit.renamed(process, end);
  // The old counts stay, so that no id is used twice if a later edit brings an old element's id back.
  for (const [counter, count] of counts) {
    const element = elementIn(counter);
    const renamed = edit.renamed(process, element) + counter.slice(element.length);
    if (renamed !== counter) counts.set(renamed, Math.max(count, counts.get(renamed) ?? 0));
  }
}
