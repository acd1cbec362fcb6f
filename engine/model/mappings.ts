import { partsOf } from './event-parts.ts';
import type { Expression, Node, OutputCollection, Source } from './model.ts';

export const hasInputs = ({ mappings }: Node): boolean =>
  mappings !== undefined && mappings.inputs.length > 0;

export const hasOutputs = ({ mappings }: Node): boolean =>
  mappings !== undefined && mappings.outputs.length > 0;

/** Whether only what its output mappings give enters the data. */
export function replacesResult({ mappings }: Node): boolean {
  return mappings !== undefined && mappings.outputs.some(({ isAssociation }) => !isAssociation);
}

export function outputCollectionOf({ loop, adHoc }: Node): OutputCollection | undefined {
  return loop?.type === 'multi' ? loop.output : adHoc?.output;
}

export function codeExpressionOf({ event }: Node): Expression | undefined {
  return event?.type === 'error' || event?.type === 'escalation' ? event.codeExpression : undefined;
}

export function expressionsIn(sources: readonly (Source | undefined)[]): Expression[] {
  return sources.flatMap((source) => (source?.type === 'feel' ? [source.expression] : []));
}

export function assignmentExpressionsOf({ performers }: Pick<Node, 'performers'>): Expression[] {
  return performers?.namings.flatMap(({ source }) => (typeof source === 'string' ? [] : source)) ?? [];
}

/** All the FEEL with which a node computes data, a callee, a code or its assignment, or steers an ad-hoc sub-process. */
export function dataExpressionsOf(node: Node): Expression[] {
  const { inputs = [], outputs = [] } = node.mappings ?? {};
  const sources = [...inputs, ...outputs].map(({ source }) => source);
  const { output, firstChoice, completion } = node.body?.chooser?.adHoc ?? {};
  return [
    ...expressionsIn([...sources, outputCollectionOf(node)?.element, output?.element]),
    firstChoice,
    completion?.isFeel ? completion : undefined,
    node.script?.expression,
    node.call?.callee,
    ...assignmentExpressionsOf(node),
    ...partsOf(node).map(codeExpressionOf),
  ].filter((expression) => expression !== undefined);
}

/** Whether FEEL reads a variable, as far as its text tells: not in a string, nor as a property or a key. */
export function mentions({ text }: Expression, name: string): boolean {
  const words = text.match(/"(?:[^"\\]|\\.)*"|\.?[\p{L}\p{N}_]+(?:\s*:)?/gsu);
  return words?.includes(name) ?? false;
}
