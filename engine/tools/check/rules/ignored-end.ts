import { hasEvent } from '../../../model/event-parts.ts';
import { replacesResult } from '../../../model/mappings.ts';
import type { Node } from '../../../model/model.ts';
import { choosesFlows } from '../../../model/traits.ts';
import { hasOnlyFeel } from '../../../runtime/actor/expressions.ts';
import { flood } from '../../../values/flood.ts';
import { slotsOf, type Rule } from '../analysis/rule.ts';

/**
 * A call to the discussion with no later choice that can see how it ended. It is a note if there is such a choice,
 * but other work comes first.
 *
 * A call that can come back unsettled, in a process that goes on as if it had been answered.
 */
export const ignoredEnd: Rule = ({ diagram, loaded, report }) => {
  const endOf = (node: Node): string | undefined =>
    node.callee === undefined || slotsOf(loaded, node).handler
      ? undefined
      : loaded.bundles.get(node.callee)?.usage?.unsettledEnd;

  for (const process of diagram.processes) {
    const nodes = [...process.nodes.values()];
    const calls = nodes.filter(endOf);
    if (calls.length === 0) continue;
    const choices = nodes.filter((node) => choosesFlows(node) || node.loop?.type === 'standard');
    const callWords = new Set(calls.flatMap(namesWrittenBy).map((name) => wordsOf(name)[0]));
    const writesAnyName = calls.some((call) => call.call?.returnsAllData && !replacesResult(call));
    // A judge or somebody outside sees all the data, but a condition sees only what it names.
    const canTell = (node: Node): boolean =>
      writesAnyName ||
      !hasOnlyFeel(node) ||
      slotsOf(loaded, node).judge !== undefined ||
      node.outgoing.some(({ condition }) =>
        wordsOf(condition?.text ?? '').some((word) => callWords.has(word)),
      );
    const telling = new Set(choices.filter(canTell));
    const atOnce = new Set(flood(telling, (node) => (isWork(node) ? [] : before(node))));
    // A handler in between can pass the outcome on under another name, or throw.
    const throwing = nodes.filter(({ boundaries }) =>
      boundaries.some((boundary) => hasEvent(boundary, 'error')),
    );
    const informed = flood(choices, before).filter((node) => slotsOf(loaded, node).handler);
    const later = new Set(flood([...telling, ...[...throwing, ...informed].flatMap(before)], before));

    for (const call of calls.filter((each) => !atOnce.has(each))) {
      const unsettled = `${call.callee} can end at ${endOf(call)}`;
      const advice = replacesResult(call)
        ? `Map ${call.id}.end, and follow the call with a gateway on that.`
        : `Follow the call with a gateway on ${call.id}.end.`;
      if (later.has(call)) report(call, 'note', `${unsettled}, and the next step is taken all the same.`);
      else report(call, 'warning', `${unsettled}, but nothing after the call looks at that. ${advice}`);
    }
  }
};

function namesWrittenBy(call: Node): string[] {
  const mapped = call.mappings?.outputs.map(({ target }) => target[0]) ?? [];
  return replacesResult(call) ? mapped : [call.id, ...mapped];
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

const isWork = ({ type }: Node): boolean => type === 'task' || type === 'call';

/** The nodes that a token comes from. Before a sub-process come its last steps, and before its first, its sources. */
function before({ incoming, body, parent, type }: Node): Node[] {
  return [
    ...(body?.nodes.filter(({ outgoing }) => outgoing.length === 0) ?? incoming.map(({ source }) => source)),
    ...(parent && type !== 'boundary' && incoming.length === 0
      ? parent.incoming.map(({ source }) => source)
      : []),
  ];
}
