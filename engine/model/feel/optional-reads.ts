import { own } from '../../values/json.ts';
import { property } from './operators.ts';
import { find, type Scope } from './scope.ts';
import type { Syntax } from './syntax.ts';
import { isContext, isList, type Value } from './values.ts';

// In a mapping, a variable or property that is missing gives null where its value is only handed on: alone, or as an
// entry of a context or list. Wherever something is computed from it, it is still a fault.

/** The same expression, with each read that is only handed on wrapped in a node of the type `OptionalRead`. */
export function withOptionalReads(node: Syntax): Syntax {
  if (isRead(node)) return { ...node, type: 'OptionalRead', parts: [node] };
  const { type, parts } = node;
  const isHandedOn = (at: number): boolean => {
    if (type === 'IfExpression') return at === 3 || at === 5;
    if (type === 'ContextEntry' || type === 'ForExpression') return at === parts.length - 1;
    return ['Expression', 'ParenthesizedExpression', 'List', 'Context'].includes(type);
  };
  return { ...node, parts: parts.map((part, at) => (isHandedOn(at) ? withOptionalReads(part) : part)) };
}

function isRead({ type, parts }: Syntax): boolean {
  return type === 'VariableName' || (type === 'PathExpression' && isRead(parts[0]!));
}

export function readOptional({ type, parts, value }: Syntax, scope: Scope): Value {
  if (type === 'VariableName') return find(String(value), scope) ?? null;
  const name = String(parts[2]!.value);
  const propertyOf = (owner: Value): Value => {
    if (owner === null) return null;
    if (isList(owner)) return scope.evaluation.picked(owner.map(propertyOf));
    return isContext(owner) ? (own(owner, name) ?? null) : property(owner, name, parts[0]!, scope.evaluation);
  };
  return propertyOf(readOptional(parts[0]!, scope));
}
