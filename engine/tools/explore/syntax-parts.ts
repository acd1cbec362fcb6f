import type { Syntax } from '../../model/feel/syntax.ts';

/** A variable's name, and the properties that are read from it. */
export type Path = readonly [string, ...string[]];

const listFunctions = /^(count|sum|min|max|mean|all|any|list contains|distinct values)$/;

/** A node's parts, without the name of a function that it calls. */
export function operands({ type, parts }: Syntax): readonly Syntax[] {
  return type === 'FunctionInvocation' ? parts.slice(1) : parts;
}

export function all(nodes: readonly Syntax[], test: (node: Syntax) => boolean, isDeep = false): Syntax[] {
  return nodes.flatMap((node) => [
    ...(test(node) ? [node] : []),
    ...(isDeep || !test(node) ? all(operands(node), test, isDeep) : []),
  ]);
}

export function listsIn({ type, parts }: Syntax): Syntax[] {
  if (type === 'FunctionInvocation')
    return listFunctions.test(String(parts[0]!.value)) ? (parts[2]?.parts.slice(0, 1) ?? []) : [];
  return ['IterationContext', 'FilterExpression', 'PositiveUnaryTest'].includes(type)
    ? parts.slice(0, 1)
    : [];
}

export function pathOf({ type, parts, value }: Syntax): Path | undefined {
  if (type === 'VariableName') return [String(value)];
  const head = type === 'PathExpression' ? pathOf(parts[0]!) : undefined;
  return head && [...head, String(parts[2]!.value)];
}
