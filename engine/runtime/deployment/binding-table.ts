import type { Bindings, Context, Guard, Policy, StepOptions } from '../../api/bindings.ts';
import type { Slot } from '../../api/entry.ts';
import { ParleyError } from '../../values/errors.ts';
import { isObject } from '../../values/json.ts';
import { longestTimer } from '../../values/longest-timer.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';

export interface BoundFunction extends StepOptions {
  readonly call: (context: Context) => unknown;
}

export type Slots = Partial<Record<Exclude<Slot, 'guard'>, BoundFunction>> & { guard?: Guard };

/** By process id, then element id. */
export type BindingTable = ReadonlyMap<string, ReadonlyMap<string, Slots>>;

export const policyKeys = ['attempts', 'backoff', 'timeout'] as const;

/** Checks the shape of what a user wrote, once, and gives it one form. */
export function bindingTable(all: readonly Bindings[]): BindingTable {
  const table = new Map<string, Map<string, Slots>>();
  for (const bindings of all) {
    for (const group of ['handlers', 'judges', 'guards'] as const) {
      for (const [process, elements] of entriesOf(
        bindings[group],
        group,
        'an object with process ids as keys',
      )) {
        const byElement = table.get(process) ?? new Map<string, Slots>();
        table.set(process, byElement);
        const expected = `an object with element ids as keys, as in { ${group}: { Process_Id: { Element_Id: … } } }`;
        for (const [element, value] of entriesOf(elements, `${group}.${process}`, expected)) {
          byElement.set(element, {
            ...byElement.get(element),
            ...slotsOf(group, value, `${group}.${process}.${element}`),
          });
        }
      }
    }
  }
  return table;
}

function slotsOf(group: 'handlers' | 'judges' | 'guards', value: unknown, place: string): Slots {
  if (group === 'guards') {
    functionsIn(value, place, ['instead', 'show', 'review'], []);
    return { guard: value as Guard };
  }
  const names = group === 'handlers' ? (['handler', 'input', 'items'] as const) : (['judge'] as const);
  const binding = (typeof value === 'function' ? { [names[0]]: value } : value) as StepOptions;
  const functions = functionsIn(binding, place, names, [...policyKeys, 'pure']);
  const options = { ...checkedPolicy(binding, place), pure: binding.pure === true };
  return Object.fromEntries(functions.map(([name, call]) => [name, { ...options, call }]));
}

function functionsIn(
  value: unknown,
  place: string,
  names: readonly string[],
  others: readonly string[],
): [string, unknown][] {
  const entries = entriesOf(value, place, `a function, or an object with ${listOf(names)}`);
  const known = [...names, ...others];
  for (const [key, field] of entries) {
    if (!known.includes(key))
      refuse(place, `expected ${listOf(known)}, but found ${show(key)}.${didYouMean(key, known)}`);
    if (names.includes(key) && typeof field !== 'function')
      refuse(`${place}.${key}`, `expected a function, but found ${show(field)}.`);
  }
  const functions = entries.filter(([key]) => names.includes(key));
  return functions.length > 0
    ? functions
    : refuse(place, `expected ${listOf(names)}, but found none of them.`);
}

/** Only the keys that are set, so that one policy can be spread over another. */
export function checkedPolicy(policy: Policy, place: string): Policy {
  const given = policyKeys.filter((key) => policy[key] !== undefined);
  for (const key of given) {
    const least = key === 'backoff' ? 0 : 1;
    if (Number.isInteger(policy[key]) && policy[key]! >= least && policy[key]! <= longestTimer) continue;
    refuse(
      `${place}.${key}`,
      `expected a whole number from ${least} to ${longestTimer}, but found ${show(policy[key])}.`,
    );
  }
  return Object.fromEntries(given.map((key) => [key, policy[key]]));
}

function entriesOf(value: unknown, place: string, expected: string): [string, unknown][] {
  if (value === undefined) return [];
  if (!isObject(value)) refuse(place, `expected ${expected}, but found ${show(value)}.`);
  return Object.entries(value).filter(([, field]) => field !== undefined);
}

function refuse(place: string, message: string): never {
  throw new ParleyError('INVALID_BINDING', `${place}: ${message}`);
}
