import { Fault } from '../feel/fault.ts';
import { passes } from '../feel/interpreter.ts';
import type { Scope } from '../feel/scope.ts';
import type { Feel, Syntax } from '../feel/syntax.ts';
import type { Value } from '../feel/values.ts';

export function testsOf({ syntax }: Feel): readonly Syntax[] {
  return syntax.parts.find(({ type }) => type === 'PositiveUnaryTests')?.parts ?? [];
}

/** `cell` is an input entry of a rule, or a list of allowed values. A blank one matches everything. */
export function matches(value: Value, cell: Feel | undefined, scope: Scope): boolean {
  const opening = cell?.syntax.parts[0]!.type;
  if (cell === undefined || opening === 'Wildcard') return true;
  try {
    return passes(value, testsOf(cell), scope, 'cell') !== (opening === 'not');
  } catch (thrown) {
    // A null is neither above 5 nor not above it.
    if (value === null && thrown instanceof Fault && thrown.kind === 'unset') return false;
    throw thrown;
  }
}
