import { FeelDuration, FeelRange } from 'feelin';
import { own } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import { Fault, type Evaluation } from './limits.ts';
import type { Syntax } from './syntax.ts';
import {
  canEqual,
  describe,
  entryOf,
  incomparable,
  isContext,
  isList,
  isMoment,
  isWithin,
  misfit,
  order,
  same,
  typeOf,
  type Value,
} from './values.ts';

export function asTruth(value: Value, node: Syntax): boolean {
  if (typeof value === 'boolean') return value;
  throw misfit(`${node.type === 'Expression' ? 'it' : show(node.text)} gives ${describe(value)}`, [value]);
}

/** One `decisive` answer settles it, whatever went wrong with the others: true for `or`, false for `and`. */
export function settle<T>(decisive: boolean, cases: Iterable<T>, answer: (item: T) => boolean): boolean {
  let fault: Fault | undefined;
  for (const item of cases) {
    try {
      if (answer(item) === decisive) return decisive;
    } catch (thrown) {
      if (!(thrown instanceof Fault) || thrown.kind === 'limit') throw thrown;
      if (fault === undefined || (fault.kind === 'unset' && thrown.kind === 'wrong')) fault = thrown;
    }
  }
  if (fault !== undefined) throw fault;
  return !decisive;
}

const properties = new Set(
  'year,month,day,weekday,hour,minute,second,time offset,timezone,years,months,days,hours,minutes,seconds,start,end,start included,end included'.split(
    ',',
  ),
);

export function property(owner: Value, name: string, node: Syntax, evaluation: Evaluation): Value {
  if (isList(owner)) return evaluation.picked(owner.map((item) => property(item, name, node, evaluation)));
  if (isContext(owner)) return own(owner, name) ?? entryOf(owner, name, show(node.text));
  const hasProperties = isMoment(owner) || owner instanceof FeelDuration || owner instanceof FeelRange;
  if (hasProperties && properties.has(name) && name in owner) return Reflect.get(owner, name) as Value;
  throw misfit(`${show(node.text)} gives ${describe(owner)}, which has no ${show(name)}`, [owner]);
}

export function holds(a: Value, operator: string, b: Value): boolean {
  if (operator === '=' || operator === '!=') {
    if (!canEqual(a, b)) throw incomparable(a, b);
    return same(a, b) === (operator === '=');
  }
  const sign = order(a, b);
  return sign === 0 ? operator.endsWith('=') : sign < 0 === operator.startsWith('<');
}

const plainTypes =
  /^(number|string|boolean|date|time|date and time|(days and time|years and months) duration|list|context|range|function)$/;

export function isInstance(value: Value, { type, text, parts }: Syntax): boolean {
  const fits = (part: Value | undefined, of: Syntax): boolean =>
    part === null || (part !== undefined && isInstance(part, of.parts[0]!));
  if (type === 'ListType') return isList(value) && value.every((item) => fits(item, parts[2]!));
  if (type === 'ContextType') {
    return (
      isContext(value) &&
      parts[2]!.parts.every(({ parts: [key, of] }) => fits(own(value, String(key!.value)), of!))
    );
  }
  const name = type === 'FunctionType' ? 'function' : text.replace(/\s+/g, ' ');
  if (name === 'Any' || name === 'Null') return (value === null) === (name === 'Null');
  if (plainTypes.test(name)) return typeOf(value) === name;
  throw new Fault('wrong', `there is no type ${show(name)}`);
}

/** `wanted` is a value, a range, or a list of either. */
export function isAmong(value: Value, wanted: Value): boolean {
  if (isList(value) && same(value, wanted)) return true;
  const options = isList(wanted) ? wanted : [wanted];
  if (options.some((option) => (option instanceof FeelRange ? isWithin(value, option) : same(value, option))))
    return true;
  const fits = (option: Value): boolean => option instanceof FeelRange || canEqual(value, option);
  if (options.length === 0 || options.some(fits) || (isList(value) && isList(wanted))) return false;
  throw incomparable(value, options[0]!);
}
