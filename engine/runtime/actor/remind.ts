import { nextReminder } from '../../machine/reminders.ts';
import { mayBeDue } from './demand.ts';
import type { LiveRun } from './live-run.ts';

/**
 * Journals the reminders that are due. It comes last in a turn, so that there is none for a question which that
 * turn has closed. Only a stored run is reminded: replay, explore and the like use the scheduler alone.
 */
export function remind(run: LiveRun): void {
  const { state, deployment } = run;
  if (state.reminders === undefined) return;
  const now = deployment.settings.clock.now();
  if (!mayBeDue(run, now)) return;
  for (const request of state.reminders.keys()) {
    if (nextReminder(state, request) <= now && now < (request.due ?? Infinity))
      run.append({ type: 'reminded', request: request.id }, now);
  }
}
