import { feelSyntaxProblem } from '../../model/feel/feel.ts';
import { parseFeel, type Syntax } from '../../model/feel/syntax.ts';
import { assignmentExpressionsOf, codeExpressionOf, outputCollectionOf } from '../../model/mappings.ts';
import type { Expression, Node, Source } from '../../model/model.ts';
import type { Json } from '../../values/json.ts';

/** A value that the engine computes. To steer what reads it, exploring has to choose what it is computed from. */
export interface DataFlow {
  /** The expression, or the source of a copy. */
  readonly key: Expression | Source;
  readonly syntax: Syntax;
  /** Where it is written, if anywhere. */
  readonly target?: readonly string[];
  /** It becomes an item of the list at `target`. */
  readonly isItem?: boolean;
  /** The values that it is worth giving, apart from those that conditions test its target for. */
  readonly wanted?: readonly Json[];
}

export function dataFlowsAt(node: Node, callees: readonly string[], codes: readonly string[]): DataFlow[] {
  const { mappings, script, call } = node;
  const collection = outputCollectionOf(node);
  const flow = (
    from: Source | Expression | undefined,
    rest: Omit<DataFlow, 'key' | 'syntax'>,
  ): DataFlow[] => {
    if (from === undefined) return [];
    if ('text' in from && feelSyntaxProblem(from.text) !== undefined) return [];
    if ('text' in from) return [{ key: from, syntax: parseFeel(from.text, 'expression').syntax, ...rest }];
    if (from.type === 'feel') return flow(from.expression, rest);
    if (from.type === 'literal') return [];
    return [
      { key: from, syntax: { type: 'VariableName', text: from.name, value: from.name, parts: [] }, ...rest },
    ];
  };
  return [
    ...[...(mappings?.inputs ?? []), ...(mappings?.outputs ?? [])].flatMap(({ source, target }) =>
      flow(source, { target }),
    ),
    ...(script ? flow(script.expression, { target: [script.resultVariable] }) : []),
    ...(collection ? flow(collection.element, { target: [collection.name], isItem: true }) : []),
    ...assignmentExpressionsOf(node).flatMap((expression) => flow(expression, { wanted: ['somebody'] })),
    ...flow(call?.callee, { wanted: callees }),
    ...flow(codeExpressionOf(node), { wanted: codes }),
  ];
}

/** Values of the type that the names in an expression most likely have. */
export function likelyOperands({ text }: Syntax, anyText: string): Json[] {
  const truths = /\b(if|and|or|not)\b/.test(text) ? [true, false] : [];
  return [...truths, /"|\b(case|string|substring)\b/.test(text) ? anyText : 1];
}
