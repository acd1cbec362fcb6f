import type { Board } from './execution-context.ts';
import type { Token, Undo } from './state.ts';

/** Notes an activity that has completed. A sub-process with no handler of its own is undone by its parts. */
export function noteUndoable({ node, region }: Token, parts: readonly Undo[] = []): void {
  const handler = node.compensation;
  const remedies = handler ? [{ handler, region }] : parts.flatMap((part) => part.remedies);
  if (remedies.length > 0) region.undoable.push({ activity: node, remedies });
}

export function compensate(board: Board, token: Token, activity: string | undefined, waits: boolean): void {
  const { node, region } = token;
  const regions = node.parent?.isEventSubProcess ? [region.owner!.region, region] : [region];
  const isMeant = (undo: Undo): boolean => activity === undefined || undo.activity.id === activity;
  const undoer = waits ? token : board.addToken(node, region);
  undoer.undoing = regions.flatMap(({ undoable }) =>
    undoable.filter(isMeant).flatMap(({ remedies }) => remedies),
  );
  for (const each of regions) each.undoable = each.undoable.filter((undo) => !isMeant(undo));
  if (!waits) {
    undoer.isDetached = true;
    board.chores.push({ step: 'depart', token });
  }
  undoNext(board, undoer);
}

/** One at a time, in the reverse of the order in which the activities completed. */
export function undoNext(board: Board, token: Token): void {
  const remedy = token.undoing!.pop();
  if (remedy)
    board.chores.push({
      step: 'enter',
      token: board.addToken(remedy.handler, remedy.region, undefined, token),
    });
  else if (token.isDetached) board.removeToken(token);
  else board.chores.push({ step: 'depart', token });
}
