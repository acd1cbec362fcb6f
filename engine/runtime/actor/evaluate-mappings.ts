import type { Expression, Mapping, Source } from '../../model/model.ts';
import { ParleyError } from '../../values/errors.ts';
import {
  extended,
  isObject,
  merged,
  noData,
  own,
  toJson,
  type Json,
  type JsonObject,
} from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import type { Deployment } from '../deployment/deployment.ts';

/** What the sources of mappings are evaluated on. */
export interface Sight {
  readonly deployment: Deployment;
  readonly now: number;
  /** For FEEL. */
  readonly data: JsonObject;
  /** For the plain copies that data associations make. */
  readonly copied: JsonObject;
}

/**
 * The variables that the mappings set. Each sees the targets of those before it. A nested target keeps the other
 * properties that its variable has in `existing`.
 */
export function evaluateAll(
  kind: 'input' | 'output',
  mappings: readonly Mapping[],
  sight: Sight,
  existing: JsonObject,
): JsonObject {
  let { data } = sight;
  // With no prototype, `__proto__` is a name like any other.
  const mapped: Record<string, Json> = Object.create(null);
  for (const { source, target } of mappings) {
    within(`its ${kind} mapping to ${show(target.join('.'))}`, () => {
      const value = valueOf(source, { ...sight, data });
      if (value === undefined) return;
      const [name, ...path] = target;
      const before = name in mapped ? mapped : existing;
      checkHolders(before, target);
      mapped[name] = put(own(before, name), path, value);
      // Until all are evaluated, `order.id` as a target does not hide `order.total` as a source.
      data = extended(data, { [name]: put(own(data, name), path, value) });
    });
  }
  return toJson(mapped, `what its ${kind} mappings give`, 'EXPRESSION_FAILED') as JsonObject;
}

/** A nested target must not wipe out a text, a number or a list that stands in its way. */
function checkHolders(data: JsonObject, target: readonly string[]): void {
  let holder = data;
  for (const [depth, name] of target.slice(0, -1).entries()) {
    const value = own(holder, name) ?? noData;
    if (!isObject(value)) {
      const path = target.slice(0, depth + 1).join('.');
      throw new ParleyError(
        'EXPRESSION_FAILED',
        `expected ${show(path)} to be an object, but found ${show(value)}.`,
      );
    }
    holder = value;
  }
}

function put(holder: Json | undefined, [name, ...rest]: readonly string[], value: Json): Json {
  if (name === undefined) return value;
  const properties = isObject(holder) ? holder : noData;
  return merged(properties, { [name]: put(own(properties, name), rest, value) });
}

/** Nothing if there is nothing to copy. */
export function valueOf(source: Source, { deployment, data, copied, now }: Sight): Json | undefined {
  if (source.type === 'literal') return source.value;
  return source.type === 'copy'
    ? own(copied, source.name)
    : evaluate(deployment, source.expression, data, now);
}

export function evaluate({ feel }: Deployment, { text }: Expression, data: JsonObject, now: number): Json {
  return toJson(feel.evaluateMapping(text, data, now), `the value of ${show(text)}`, 'EXPRESSION_FAILED');
}

/** Says in an error which part of the element it is about. */
export function within<T>(part: string, work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    if (!(thrown instanceof ParleyError)) throw thrown;
    throw new ParleyError(thrown.code, `${part}: ${thrown.message}`, thrown.details);
  }
}
