import { ParleyError } from '../../values/errors.ts';
import { whichKey } from './catches.ts';
import { matchesIn } from './kept-matches.ts';
import type { LiveRun } from './live-run.ts';
import { journalRefusal, receive } from './receive.ts';

/** Delivers the oldest kept message that something now waits for. */
export function deliverKept(run: LiveRun, now: number): boolean {
  if (run.state.keptMessages === undefined || run.state.listening.size === 0) return false;
  for (const { number, incoming, waiting, request, isLeft } of matchesIn(run, now)) {
    if (isLeft) continue;
    if (request === 'several') {
      const error = new ParleyError('UNKNOWN_REQUEST', whichKey(waiting, incoming));
      journalRefusal(run, '', error, incoming, number);
    } else {
      receive(run, request, incoming, number);
    }
    return true;
  }
  return false;
}
