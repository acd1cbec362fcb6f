import { didYouMean, show } from '../../values/wording.ts';
import { camundaFunctions } from './camunda-functions.ts';
import { contextFunctions } from './context-functions.ts';
import { Fault } from './fault.ts';
import { checkSize, sizeOf, type Evaluation } from './limits.ts';
import { listFunctions } from './list-functions.ts';
import { numberFunctions } from './number-functions.ts';
import { rangeFunctions } from './range-functions.ts';
import { aBoolean, signature, type Arguments, type Functions, type Signature } from './signature.ts';
import { stringFunctions } from './string-functions.ts';
import { temporalFunctions } from './temporal-functions.ts';
import { describe, misfit, type Value } from './values.ts';

/** By the headings that they have in docs/reference/feel.md. */
export const functionTables: Readonly<Record<string, Functions>> = {
  Booleans: { not: signature({ negand: aBoolean }, ({ negand }) => !negand) },
  Contexts: contextFunctions,
  Lists: listFunctions,
  Numbers: numberFunctions,
  Ranges: rangeFunctions,
  Strings: stringFunctions,
  'Dates and times': temporalFunctions,
  "Camunda's": camundaFunctions,
};

const builtIns = new Map<string, readonly Signature[]>();
for (const [name, signatures] of Object.values(functionTables).flatMap((table) => Object.entries(table)))
  builtIns.set(name, [builtIns.get(name) ?? [], signatures].flat());

/** Throws unless there is such a function. */
export function signaturesOf(name: string): readonly Signature[] {
  const signatures = builtIns.get(name);
  if (signatures) return signatures;
  throw new Fault('wrong', `there is no function ${show(name)}`, () => didYouMean(name, builtIns.keys()));
}

export function callBuiltIn(name: string, given: Arguments, evaluation: Evaluation): Value {
  const signatures = signaturesOf(name);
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
