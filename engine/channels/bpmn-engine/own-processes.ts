import { askingBundle, type Bundle } from '../../api/bundle.ts';
import type { Element } from '../../model/element.ts';
import { throwIfAny } from '../../model/faults.ts';
import type { ParsedFile } from '../../model/parsed-file.ts';
import type { Settings } from '../../runtime/deployment/settings.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';

type Process = Element & { readonly isExecutable?: boolean };

/**
 * Refuses what bpmn-engine would wait at for ever in the user's own processes. If none of them is marked as
 * executable, it gives the id of the one to start.
 */
export function checkOwnProcesses(
  parsed: ParsedFile,
  processes: readonly Process[],
  { missingCalls }: Settings,
  bundles: readonly Bundle[],
): string | undefined {
  const earlierFaults = parsed.faults.length;
  const callable = [askingBundle(bundles).process, ...processes.map(({ id }) => id!)];
  for (const process of processes) {
    if (bundles.some((bundle) => bundle.process === process.id)) {
      const message = 'of the bundled processes, engineOptions runs only the discussion. Use createParley.';
      parsed.fault(process, message, 'UNSUPPORTED_ELEMENT');
    }
  }
  for (const call of missingCalls === 'wait' ? [] : callsIn(processes)) {
    const callee = call.calledElement ?? '';
    if (callable.includes(callee) || callee.includes('${')) continue;
    parsed.fault(call, missingCallee(callee, callable), 'MISSING_CALLEE');
  }
  const unmarked = processes.some(({ isExecutable }) => isExecutable)
    ? undefined
    : toStart(parsed, processes);
  throwIfAny(parsed.faults.slice(earlierFaults));
  return unmarked;
}

export function missingCallee(callee: unknown, callable: readonly string[]): string {
  const problem = `it calls ${show(callee)}, which is neither the discussion nor in this source.`;
  const near = typeof callee === 'string' ? didYouMean(callee, callable) : '';
  return `${problem}${near} If a listener of yours completes the call, set missingCalls to "wait".`;
}

function toStart(parsed: ParsedFile, processes: readonly Process[]): string | undefined {
  const called = new Set(callsIn(processes).map(({ calledElement }) => calledElement));
  const ids = processes.map(({ id }) => id).filter((id) => !called.has(id));
  if (ids.length !== 1) {
    const found = ids.length === 0 ? 'none' : `${listOf(ids, 'and')}. Mark one isExecutable="true"`;
    parsed.fault(parsed.root, `expected one process to start, but found ${found}.`);
  }
  checkConditions(parsed, processes.flatMap(elementsIn));
  return ids[0];
}

/** A file with no executable process was not drawn for bpmn-engine, so it may count on judges or on FEEL. */
function checkConditions(parsed: ParsedFile, elements: readonly Element[]): void {
  const refuse = (element: Element, problem: string): void =>
    parsed.fault(
      element,
      `${problem} Give it conditions that bpmn-engine evaluates, or use createParley.`,
      'UNSUPPORTED_ELEMENT',
    );
  const openFlows = new Map<Element, number>();
  for (const flow of elements) {
    const { sourceRef: gateway, conditionExpression: condition } = flow;
    if (condition && !condition.language && !condition.body?.includes('${'))
      refuse(flow, 'bpmn-engine would always take this flow.');
    if (gateway?.$type === 'bpmn:ExclusiveGateway' && !condition && gateway.default !== flow)
      openFlows.set(gateway, (openFlows.get(gateway) ?? 0) + 1);
  }
  for (const [gateway, count] of openFlows)
    if (count > 1) refuse(gateway, 'bpmn-engine would always take the first flow of this gateway.');
}

function callsIn(processes: readonly Process[]): Element[] {
  return processes.flatMap(elementsIn).filter(({ $type }) => $type === 'bpmn:CallActivity');
}

export function elementsIn({ flowElements = [] }: Element): Element[] {
  return flowElements.flatMap((element) => [element, ...elementsIn(element)]);
}
