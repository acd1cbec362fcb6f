import type { Resolved } from '../../api/entry.ts';
import type { Loop } from '../../model/model.ts';
import type { ExecutionContext, LoopBehaviour } from '../execution-context.ts';
import { beginLoop, endLoop, endTurn, startTurn } from '../lifecycle/turns.ts';
import type { Request } from '../state.ts';
import { writeOutput } from '../mappings.ts';

/**
 * It runs one turn at a time, as `loopCondition`, `testBefore` and `loopMaximum` say. A maximum of 0 means none.
 * Without a FEEL condition, a judge or somebody outside says `yes` or `no`.
 *
 * Each turn writes its output. The condition is the answer to the `repeat` request.
 */
export const standardLoop: LoopBehaviour<Loop & { type: 'standard' }> = {
  begin(execution, token, { testBefore }) {
    beginLoop(token);
    if (testBefore) execution.open('repeat', token.node, token);
    else startTurn(execution, token);
  },

  completeTurn(execution, turn, { maximum = Infinity }, output) {
    const token = endTurn(execution, turn);
    writeOutput(turn, output);
    if (token.loop!.finished >= maximum) endLoop(execution, token);
    else execution.open('repeat', token.node, token);
  },
};

export function resolveRepeat(execution: ExecutionContext, { token }: Request, { choice }: Resolved): void {
  if (choice?.[0] === 'yes') startTurn(execution, token!);
  else endLoop(execution, token!);
}
