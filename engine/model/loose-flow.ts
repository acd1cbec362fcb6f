import { show } from '../values/wording.ts';
import { tagOf, type Element } from './element.ts';
import type { Node, Scope } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';

/** For a sequence flow that does not join two steps of `scope`: which end does not, and what is there instead. */
export function whyLoose(
  flow: Element,
  nodes: ReadonlyMap<Element, Node>,
  scope: Scope,
  parsed: ParsedFile,
): string {
  const ends = [
    ['source', flow.sourceRef],
    ['target', flow.targetRef],
  ] as const;
  const problems = ends.flatMap(([name, end]) => {
    if (end === undefined) return [`its ${name} is loose`];
    const node = nodes.get(end);
    if (node?.scope === scope) return [];
    const where = end.$instanceOf('bpmn:FlowNode')
      ? `is in ${show(parsed.idOf(end.$parent))}`
      : `is a ${tagOf(end)}`;
    return [`its ${name} ${show(parsed.idOf(end))} ${where}`];
  });
  const holder = show(parsed.idOf(flow.$parent));
  return `expected the flow to join two steps of ${holder}, but ${problems.join(' and ')}. Connect it to a step there, or delete it.`;
}
