import { evaluate, FeelFunction } from 'feelin';
import { own } from '../../values/json.ts';
import { show } from '../../values/wording.ts';
import { decimal } from './arithmetic.ts';
import { corrections, type Library } from './corrections.ts';
import { checkSize, Fault, sizeOf, type Evaluation } from './limits.ts';
import { describe, misfit, type Context, type Value } from './values.ts';

const library = new Map<string, FeelFunction>();

function libraryFunction(name: string): FeelFunction | undefined {
  if (!library.has(name)) {
    // feelin does not export its functions, but a name evaluates to one, with its parameters in `$args`.
    const found = /^[a-z @]+$/.test(name) ? evaluate(`\`${name}\``, {}, 'camunda').value : null;
    if (typeof found !== 'function') return undefined;
    const body = found as ((...values: unknown[]) => unknown) & { $args: string[] };
    library.set(name, new FeelFunction(body, body.$args));
  }
  return library.get(name);
}

/** feelin's answer to arguments that do not fit is null, or an object of a class that it keeps to itself. */
function fitting(result: unknown): Value | undefined {
  const isFailure =
    result === null ||
    (typeof result === 'object' && Object.getPrototypeOf(result)?.constructor?.name === 'InvocationFailure');
  return isFailure ? undefined : (result as Value);
}

export function callBuiltIn(name: string, given: Value[] | Context, evaluation: Evaluation): Value {
  const found = libraryFunction(name);
  if (found === undefined) throw new Fault('wrong', `there is no function ${show(name)}`);
  // feelin lists some functions, such as during(…), with no parameters and no body.
  if (found.parameterNames.length === 0 && !Object.hasOwn(corrections, name)) {
    throw new Fault('wrong', `the function ${show(name)} is not supported`);
  }
  const values = Object.values(given).map((value) => value ?? null);
  if (name !== 'count') checkSize(values.reduce<number>((size, value) => size + sizeOf(value), 0));
  const original: Library = (...inOrder) => fitting(found.fn(...inOrder));
  const correction = own(corrections, name);
  let result: Value | undefined;
  // `invoke` puts named arguments in order, and calls nothing if they do not match the parameters.
  new FeelFunction((...inOrder: Value[]) => {
    result = correction === undefined ? original(...inOrder) : correction(inOrder, evaluation, original);
  }, found.parameterNames).invoke(given);
  if (result !== undefined) return typeof result === 'number' ? decimal(result) : evaluation.built(result);
  throw misfit(
    `${name}(…) cannot take ${values.slice(0, 4).map(describe).join(' and ') || 'nothing'}`,
    values.flat(),
  );
}
