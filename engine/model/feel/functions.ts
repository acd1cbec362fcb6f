import { didYouMean, show } from '../../values/wording.ts';
import { contextFunctions } from './context-functions.ts';
import { checkSize, Fault, sizeOf, type Evaluation } from './limits.ts';
import { listFunctions } from './list-functions.ts';
import { numberFunctions } from './number-functions.ts';
import { rangeFunctions } from './range-functions.ts';
import { aBoolean, signature, type Arguments, type Signature } from './signature.ts';
import { stringFunctions } from './string-functions.ts';
import { temporalFunctions } from './temporal-functions.ts';
import { describe, misfit, type Value } from './values.ts';

const builtIns = new Map<string, readonly Signature[]>(
  Object.entries({
    not: signature({ negand: aBoolean }, ({ negand }) => !negand),
    ...contextFunctions,
    ...listFunctions,
    ...numberFunctions,
    ...rangeFunctions,
    ...stringFunctions,
    ...temporalFunctions,
  }).map(([name, signatures]) => [name, [signatures].flat()]),
);

export function callBuiltIn(name: string, given: Arguments, evaluation: Evaluation): Value {
  const signatures = builtIns.get(name);
  if (signatures === undefined)
    throw new Fault('wrong', `there is no function ${show(name)}`, () => didYouMean(name, builtIns.keys()));
  const values: Value[] = Object.values(given).map((value) => value ?? null);
  if (name !== 'count') checkSize(values.reduce<number>((size, value) => size + sizeOf(value), 0));
  for (const call of signatures) {
    const result = call(given, evaluation);
    if (result !== undefined) return typeof result === 'number' ? result : evaluation.built(result);
  }
  throw misfit(
    `${name}(…) cannot take ${values.slice(0, 4).map(describe).join(' and ') || 'nothing'}`,
    values.flat(),
  );
}
