// Goes through a store's runs by its listings alone, without reading a journal.

import { unfinishedStatuses } from '../../api/run.ts';
import type { Position, RunQuery } from '../../store/contract/listings.ts';
import { itemsOf } from '../../store/contract/items.ts';
import type { Services } from '../actor/services.ts';

/**
 * The ids of all runs that fit, each once, latest first. A run that somebody moves meanwhile goes to the front of
 * the listing, which has been passed by then, so a second pass looks for those.
 */
export async function* runIds(
  services: Services,
  fitting: Pick<RunQuery, 'statuses' | 'process'> = {},
): AsyncGenerator<string> {
  const given = new Set<string>();
  for (let pass = 1; pass <= 2; pass++) {
    for await (const { id } of positionsOf(services, { ...fitting, order: 'latest', limit: 500 })) {
      if (given.has(id)) continue;
      given.add(id);
      yield id;
    }
  }
}

/** See `Engine.waitingRuns`. */
export async function* waitingRuns(services: Services, movedSince?: number): AsyncGenerator<string> {
  const query: RunQuery =
    movedSince === undefined
      ? { order: 'inbox', limit: 500 }
      : { order: 'latest', statuses: unfinishedStatuses, limit: 50 };
  for await (const { id, rank } of positionsOf(services, query)) {
    if (rank < (movedSince ?? -Infinity)) return;
    yield id;
  }
}

/** The whole listing, read in pages of the query's `limit`. */
function positionsOf({ store }: Services, query: RunQuery): AsyncGenerator<Position> {
  return itemsOf(query.limit, (after) => store.list({ ...query, after }));
}
