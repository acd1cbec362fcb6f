import type { Purpose } from '../../api/entry.ts';
import { placeOf } from '../../model/faults.ts';
import { codeExpressionOf, hasInputs, hasOutputs } from '../../model/mappings.ts';
import type { Node } from '../../model/model.ts';
import { catchesMessage, choosesFlows, writesRecord } from '../../model/traits.ts';
import { show } from '../../values/wording.ts';
import type { State, Token } from '../state.ts';
import { scopesOf, tokensOf } from '../walk.ts';
import { Obstacle, type Counterparts, type Edit } from './counterparts.ts';

/** Throws unless every token can go on, at the edited element, with what it was doing at the old one. */
export function checkPositions(state: State, edit: Edit, counterparts: Counterparts): void {
  for (const token of scopesOf(state).flatMap(tokensOf)) {
    const { node } = token;
    const edited = counterparts.of(node);
    if (edited === undefined) {
      throw new Obstacle(
        `${placeOf(node)}: the run stands here, but today's diagram has no ${show(node.id)}. If the element has a new id, name that with rename.`,
      );
    }
    const change = changeAt(token, edited, edit, counterparts);
    if (change) throw new Obstacle(`${placeOf(edited)}: the run stands here, but ${change}.`);
  }
}

/** Ends a sentence that begins with "but". */
function changeAt(token: Token, edited: Node, edit: Edit, counterparts: Counterparts): string | undefined {
  const { node, body, requests, flowScope } = token;
  const isSameKind = edited.type === node.type && !edited.body?.chooser === !node.body?.chooser;
  if (!isSameKind || catchesMessage(edited) !== catchesMessage(node))
    return `it was a ${node.tag}, and is now a ${edited.tag}`;
  if (edited.scope !== counterparts.of(node.scope)) return 'it has moved into or out of a sub-process';
  if (loopOf(edited) !== loopOf(node)) return 'it repeats in another way now';
  if (body && adHocOf(edited) !== adHocOf(node)) return 'it chooses or collects in another way now';
  if (
    node.type === 'call' &&
    body &&
    !node.call?.callee &&
    edit.callee(edited)?.id !== body.instance.process.id
  )
    return `it no longer calls ${body.instance.process.id}`;
  if (flowScope.joins?.has(node)) {
    const isKept = node.incoming.every((flow) => counterparts.of(flow)?.target === edited);
    if (
      !isKept ||
      edited.incoming.length !== node.incoming.length ||
      edited.startQuantity !== node.startQuantity
    )
      return 'the flows that it joins are others now';
  }
  const lacking = hasBegunWork(token) ? newInputOf(node, edited) : undefined;
  if (lacking !== undefined) return `it began without ${show(lacking)}, which an input mapping gives it now`;
  const inDoubt = requests.find(({ blocksCompletion }) => blocksCompletion);
  if (inDoubt) return `it waits for the incident of ${show(inDoubt.id)}, which has to be settled first`;
  const needless = requests.find(
    (request) => request.node === node && needs[request.purpose]?.(edited) === false,
  );
  return needless && `it no longer needs ${show(needless.id)}, which is open`;
}

/** The purposes of an element's requests from the time when its input mappings have been evaluated. */
const atWork: ReadonlySet<Purpose> = new Set(['task', 'callee', 'call', 'subscribe', 'message', 'output']);

function hasBegunWork({ node, body, requests }: Token): boolean {
  return (
    body !== undefined || requests.some((request) => request.node === node && atWork.has(request.purpose))
  );
}

/** A data object that is passed under its own name is in sight without a mapping. */
function newInputOf(node: Node, edited: Node): string | undefined {
  const known = node.mappings?.inputs.map(({ target }) => target[0]) ?? [];
  return edited.mappings?.inputs.find(
    ({ source, target: [name] }) =>
      !known.includes(name) && !(source.type === 'copy' && source.name === name),
  )?.target[0];
}

function loopOf({ loop }: Node): string {
  if (loop?.type !== 'multi') return String(loop?.type);
  return [loop.sequential, loop.sharesData, loop.output !== undefined].join();
}

/** The settings that an ad-hoc sub-process keeps state for. Their expressions may change. */
function adHocOf({ body }: Node): string {
  const { isSequential, firstChoice, output } = body?.chooser?.adHoc ?? {};
  return [isSequential, firstChoice !== undefined, output?.name, output?.element !== undefined].join();
}

/** What the edited element must still have, for a request of its own that is open. */
const needs: Readonly<Partial<Record<Purpose, (edited: Node) => boolean>>> = {
  choice: choosesFlows,
  completion: ({ adHoc }) => adHoc!.completion?.isFeel === true,
  input: hasInputs,
  output: hasOutputs,
  callee: ({ call }) => call?.callee !== undefined,
  code: (edited) => codeExpressionOf(edited) !== undefined,
  record: writesRecord,
};
