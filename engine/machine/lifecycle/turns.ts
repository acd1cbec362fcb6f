import type { ExecutionContext } from '../execution-context.ts';
import type { Iteration, Token } from '../state.ts';

export function beginLoop(token: Token): void {
  token.loop = { started: 0, finished: 0, items: 0, results: [], collected: undefined, asking: 0 };
}

export function startTurn(execution: ExecutionContext, token: Token, iteration?: Iteration): Token {
  token.loop!.started++;
  const turn = execution.addToken(token.node, token.flowScope, undefined, token, iteration);
  execution.agenda.push({ step: 'perform', token: turn });
  return turn;
}

/** Returns the token at the activity. */
export function endTurn(execution: ExecutionContext, turn: Token): Token {
  const token = turn.parent!;
  execution.removeToken(turn);
  token.loop!.finished++;
  return token;
}

/** Turns that are still running are cancelled. */
export function endLoop(execution: ExecutionContext, token: Token): void {
  for (const turn of token.children ?? []) execution.removeToken(turn);
  execution.agenda.push({ step: 'depart', token });
}
