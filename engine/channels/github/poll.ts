import type { Threads } from '../../present/posting/threads.ts';
import { pause } from '../../values/pause.ts';
import { GitHubError } from './client.ts';

/** In milliseconds: how often a place is asked for comments while a question is open there, afterwards, and if it refuses. */
const intervals = { open: 2_000, closed: 6_000, refused: 60_000 };
/** A busy day leaves hundreds of places at which only a late reply can come. They must not hold up the others. */
const mostClosedPerPass = 2;

type Places = ReturnType<Threads['places']>;

interface Visit {
  readonly at: number;
  readonly wasRefused: boolean;
}

/** Those to be read now: all that are due and open, and the closed ones that have waited longest. */
export function placesDue(places: Places, visits: ReadonlyMap<string, Visit>, now: number): string[] {
  const visitedAt = (place: string): number => visits.get(place)?.at ?? -Number.MAX_SAFE_INTEGER;
  const due = places.filter(({ place, isOpen }) => {
    const interval = intervals[visits.get(place)?.wasRefused ? 'refused' : isOpen ? 'open' : 'closed'];
    return now - visitedAt(place) >= interval;
  });
  const closed = due.filter(({ isOpen }) => !isOpen);
  closed.sort((one, other) => visitedAt(one.place) - visitedAt(other.place));
  return [...due.filter(({ isOpen }) => isOpen), ...closed.slice(0, mostClosedPerPass)].map(
    ({ place }) => place,
  );
}

interface Polling {
  readonly places: () => Places;
  readonly read: (place: string) => Promise<void>;
  readonly onError: (error: unknown) => void;
}

export async function poll({ places, read, onError }: Polling, stop: AbortSignal): Promise<void> {
  const visits = new Map<string, Visit>();
  while (!stop.aborted) {
    const all = places();
    const names = new Set(all.map(({ place }) => place));
    for (const place of visits.keys()) if (!names.has(place)) visits.delete(place);
    for (const place of placesDue(all, visits, performance.now())) {
      if (stop.aborted) return;
      const error = await read(place).catch((thrown: unknown) => thrown);
      if (error !== undefined) onError(error);
      // The client itself waits after a 401, which is about the token and not the place.
      const wasRefused = error instanceof GitHubError && (error.refusal ?? 401) !== 401;
      visits.set(place, { at: performance.now(), wasRefused });
    }
    await pause(250, stop);
  }
}
