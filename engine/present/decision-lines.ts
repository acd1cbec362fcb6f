import type { DecisionFilter, DecisionPage } from '../api/decisions.ts';

/** All the decisions that `read` finds, as JSON Lines, a page at a time. */
export async function* decisionLines(
  read: (paging: Pick<DecisionFilter, 'limit' | 'after'>) => Promise<DecisionPage>,
): AsyncGenerator<string, undefined> {
  let after: string | undefined;
  do {
    const { decisions, next } = await read({ limit: 500, ...(after && { after }) });
    yield decisions.map((decision) => `${JSON.stringify(decision)}\n`).join('');
    after = next;
  } while (after !== undefined);
}
