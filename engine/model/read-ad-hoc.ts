// An ad-hoc sub-process is read as a sub-process with one node more, the chooser, which is not drawn. The first
// token is put there, and stays while it starts the activities that are chosen.

import { listOf, show } from '../values/wording.ts';
import { savedFor } from './drawn-for.ts';
import type { Element } from './element.ts';
import type { AdHoc, Node } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { asFeel, readExpression } from './read-expression.ts';
import { zeebeExtension } from './read-extensions.ts';
import { zeebeOutputCollection } from './read-mappings.ts';
import { entriesOf } from './traits.ts';

const orderings = ['Parallel', 'Sequential'];

/** Call it once the body has been read. The chooser has the sub-process's id, name and lane, but none of its flows. */
export function addChooser(element: Element, subProcess: Node, parsed: ParsedFile): void {
  const body = subProcess.body!;
  if (body.starts.length > 0) {
    const problem = `expected no start event in an ad-hoc sub-process, but found ${body.starts[0]!.id}.`;
    parsed.fault(element, `${problem} Remove it: the steps that nothing leads to can be chosen.`);
  }
  body.chooser = {
    ...subProcess,
    type: 'chooser',
    partOf: subProcess,
    adHoc: readAdHoc(element, parsed),
    scope: body,
    parent: subProcess,
    incoming: [],
    outgoing: [],
    boundaries: [],
    recipients: [],
    loop: undefined,
    mappings: undefined,
    body: undefined,
    isForCompensation: false,
  };
}

/** Call it once links have been joined. */
export function checkAdHoc(element: Element, { body }: Node, parsed: ParsedFile): void {
  if (body?.chooser && body.starts.length === 0 && entriesOf(body).length === 0)
    parsed.fault(
      element,
      'expected a step that no flow leads to, and that can therefore be chosen, but it has none.',
    );
}

function readAdHoc(element: Element, parsed: ParsedFile): AdHoc {
  const { ordering = 'Parallel', completionCondition, cancelRemainingInstances } = element;
  const order = orderings.find((each) => each.toLowerCase() === ordering.trim().toLowerCase());
  if (order === undefined)
    parsed.fault(element, `expected ordering to be ${listOf(orderings)}, but found ${show(ordering)}.`);
  const settings = zeebeExtension(element, 'adHoc');
  const listed = settings.activeElementsCollection?.trim();
  const output = zeebeOutputCollection(settings);
  return {
    isSequential: order === 'Sequential',
    completion: readExpression(completionCondition, parsed),
    testsEachActivity: savedFor(parsed.root) !== 'zeebe' && !listed && !output,
    cancelsRemaining: cancelRemainingInstances !== false,
    firstChoice: listed ? asFeel(listed) : undefined,
    output,
  };
}
