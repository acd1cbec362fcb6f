import { partsOf } from '../../../model/event-parts.ts';
import type { Node } from '../../../model/model.ts';
import { choosesFlows, sendsMessage, writesRecord } from '../../../model/traits.ts';
import { hasOnlyFeel } from '../../../runtime/actor/expressions.ts';
import type { LoadedDefinitions } from '../../../runtime/deployment/loaded-definitions.ts';
import { counted, listOf, show } from '../../../values/wording.ts';
import { slotsOf, type Rule } from '../analysis/rule.ts';

const isForPerson = ({ tag }: Node): boolean => tag === 'userTask' || tag === 'manualTask';
const isForProgram = ({ tag }: Node): boolean => /^(service|script|businessRule|send)Task$/.test(tag);

/**
 * A step that will wait for somebody outside. It is a warning only where a handlers module seems to have forgotten
 * it: at a service, script, send or business rule task, or in a process where other steps are bound. Steps for
 * people stay notes.
 */
export const unboundStep: Rule = ({ diagram, loaded, report }) => {
  const { bindings } = loaded.settings;
  for (const process of diagram.processes) {
    const nodes = [...process.nodes.values()];
    const peoplesLanes = new Set(nodes.filter(isForPerson).flatMap(({ lane }) => lane ?? []));
    const isLeftToPerson = (node: Node): boolean =>
      isForPerson(node) ||
      peoplesLanes.has(node.lane ?? '') ||
      (node.type !== 'task' && node.incoming.some(({ source }) => isForPerson(source)));
    const meant: string[] = [];
    for (const node of nodes) {
      const [lacking] = partsOf(node).flatMap((part) => lackingBinding(part, loaded) ?? []);
      const decision = missingDecision(node, loaded);
      if (lacking === undefined && decision === undefined) continue;
      const isForgotten = isForProgram(node)
        ? bindings.size > 0
        : bindings.has(process.id) && !isLeftToPerson(node);
      if (decision !== undefined) {
        const message = `the decision ${show(decision)} is not loaded, so a run will wait here for somebody outside.`;
        report(node, isForgotten ? 'warning' : 'note', message);
      }
      if (lacking === undefined) continue;
      if (!isForgotten) meant.push(node.id);
      else report(node, 'warning', `it has no ${lacking}, so a run will wait here for somebody outside.`);
    }
    if (meant.length === 0) continue;
    const steps = counted(meant.length, 'step is', 'steps are');
    report(process, 'note', `${steps} unbound, and will wait for somebody outside: ${listOf(meant, 'and')}.`);
  }
};

/** Without `missingCalls: 'wait'`, it is a fault that stops loading. */
function missingDecision(node: Node, loaded: LoadedDefinitions): string | undefined {
  if (node.decision === undefined || loaded.settings.missingCalls !== 'wait') return undefined;
  if (slotsOf(loaded, node)[node.type === 'task' ? 'handler' : 'judge']) return undefined;
  const found = loaded.definitions.findDecision(node);
  return 'fault' in found && found.isMissing ? node.decision.id : undefined;
}

function lackingBinding(node: Node, loaded: LoadedDefinitions): string | undefined {
  const { type, loop, event, decision } = node;
  const { handler, judge, items } = slotsOf(loaded, node);
  const { processes, globalTasks } = loaded.definitions;
  const isWork =
    type === 'call'
      ? node.callee !== undefined &&
        !processes.has(node.callee) &&
        (globalTasks.has(node.callee) || loaded.settings.missingCalls === 'wait')
      : type === 'task'
        ? node.tag !== 'receiveTask' && !decision && !node.script
        : sendsMessage(node) && node.recipients.length === 0 && !writesRecord(node);
  if (isWork && !handler) return 'handler';
  if (loop?.type === 'multi' && !items && !loop.items?.isFeel) return 'binding of its items';
  if (judge) return undefined;
  const adHoc = node.body?.chooser?.adHoc;
  if (adHoc && (adHoc.completion || !adHoc.firstChoice)) return 'judge to choose its steps';
  if (choosesFlows(node) && !(decision && type !== 'task') && !hasOnlyFeel(node)) return 'judge';
  const condition =
    event?.type === 'conditional'
      ? event.condition
      : loop?.type === 'multi'
        ? loop.completion
        : loop?.condition;
  return condition?.isFeel === false ? 'judge for its condition, which is not FEEL' : undefined;
}
