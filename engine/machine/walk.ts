import type { ScopeInstance, State, Token } from './state.ts';

/** Every scope that is running, each before those inside it, and those of called processes too. */
export function scopesOf({ roots }: State): ScopeInstance[] {
  const scopes = [...roots];
  for (const flowScope of scopes) {
    for (const { body } of tokensOf(flowScope)) if (body) scopes.push(body);
  }
  return scopes;
}

/** A scope's own tokens, with the turns of their loops and their compensations. */
export function tokensOf({ tokens }: ScopeInstance): Token[] {
  const all = [...tokens];
  for (const { children } of all) for (const child of children ?? []) all.push(child);
  return all;
}

/** The token, and outwards those that it runs under: at its loop, at its sub-processes and at their calls. */
export function* tokensAround(from: Token | undefined): Generator<Token> {
  for (let token = from; token; token = token.parent ?? token.flowScope.owner) yield token;
}
