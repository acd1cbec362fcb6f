import { evaluate, parseExpression } from 'feelin';
import { ParleyError } from '../errors.ts';
import { toJson, type Json, type JsonObject } from '../values/json.ts';
import { show } from '../values/wording.ts';

const source = (text: string): string => text.trim().replace(/^=/, '');

export function feelSyntaxProblem(text: string): string | undefined {
  const cursor = parseExpression(source(text), {}, undefined).cursor();
  while (cursor.next()) if (cursor.type.isError) return `expected FEEL, but cannot read ${show(text)}.`;
  return undefined;
}

export function evaluateFeel(text: string, data: JsonObject, now: number): Json {
  const { value, warnings } = evaluate(source(text), { ...data, now: () => new Date(now) });
  if (warnings[0]) throw new ParleyError('EXPRESSION_FAILED', `in ${show(text)}: ${warnings[0].message}.`);
  return toJson(value, `the value of ${show(text)}`, 'EXPRESSION_FAILED');
}

export function feelHolds(text: string, data: JsonObject, _now: number, unset: 'error' | 'false'): boolean {
  const { value, warnings } = evaluate(source(text), data);
  if (typeof value === 'boolean' && warnings.length === 0) return value;
  if (unset === 'false') return false;
  const found = warnings[0]?.message ?? `it gave ${show(value)}`;
  throw new ParleyError('EXPRESSION_FAILED', `expected ${show(text)} to give true or false, but ${found}.`);
}
