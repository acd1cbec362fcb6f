import type { Syntax } from './syntax.ts';

/**
 * The names that an expression takes from outside and cannot do without. That leaves out those whose
 * absence it tests for, and those in a filter, which may be fields of the items.
 */
export function namesNeeded(syntax: Syntax): string[] {
  const needed = new Set<string>();
  const tested = new Set<string>();

  function visit(node: Syntax, bound: ReadonlySet<string>, found: Set<string>): void {
    const { type, parts } = node;
    if (type === 'VariableName' && !bound.has(String(node.value))) found.add(String(node.value));
    if (type === 'Type') return;
    if (type === 'FilterExpression') return visit(parts[0]!, bound, found);
    const optional = optionalPart(node);
    if (optional !== undefined) visit(optional, bound, tested);
    if (type === 'FunctionInvocation') return visit(parts[2]!, bound, found);
    const declared = declaredBy(node);
    if (declared.length === 0) return parts.forEach((part) => visit(part, bound, found));
    // Each clause sees the names of those before it, and the body sees them all.
    const inner = new Set(bound);
    for (const [name, clause] of declared) {
      visit(clause, inner, found);
      inner.add(name);
    }
    if (type === 'ForExpression') inner.add('partial');
    if (type !== 'Context') visit(parts.at(-1)!, inner, found);
  }

  visit(syntax, new Set(), needed);
  return [...needed].filter((name) => !tested.has(name));
}

function declaredBy({ type, parts }: Syntax): (readonly [string, Syntax])[] {
  if (type === 'Context')
    return parts.slice(1, -1).map((entry) => [String(entry.parts[0]!.parts[0]!.value), entry]);
  const clauses = parts.find((part) => part.type === 'InExpressions' || part.type === 'FormalParameters');
  return (clauses?.parts ?? []).map((clause) => [String(clause.parts[0]!.value), clause]);
}

/** The operand of a test for absence, such as `x` in `x = null`. */
function optionalPart({ type, parts: [first, second, third] }: Syntax): Syntax | undefined {
  if (type === 'InstanceOfExpression') return first;
  if (type === 'FunctionInvocation') {
    return first!.value === 'is defined' || first!.value === 'get or else' ? third!.parts[0] : undefined;
  }
  if (type !== 'Comparison' || !/^!?=$/.test(second!.text)) return undefined;
  if (first!.type === 'null') return third;
  return third!.type === 'null' ? first : undefined;
}

/** The functions that an expression calls and does not define, apart from those that the interpreter has itself. */
export function functionsCalled(syntax: Syntax): string[] {
  const called = new Set<string>();
  const known = new Set(['is defined', 'get or else', 'fromAi', 'item']);
  function visit(node: Syntax): void {
    const [callee] = node.parts;
    if (node.type === 'FunctionInvocation' && callee!.type === 'VariableName')
      called.add(String(callee!.value));
    for (const [name] of declaredBy(node)) known.add(name);
    node.parts.forEach(visit);
  }
  visit(syntax);
  return [...called].filter((name) => !known.has(name));
}
