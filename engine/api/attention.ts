import type { PendingStep, Run } from './run.ts';

/** A worker that has a step's handler, and is not busy, takes the step up within seconds. */
const usualWait = 60_000;

/** Whether no program has taken up a step although one should have: it was retried, or has waited for a minute. */
export function isNeglected({ unclaimedSince: since, lastError }: PendingStep, now: number): boolean {
  return since !== undefined && (lastError !== undefined || now - Date.parse(since) >= usualWait);
}

/** Whether a run, or a part of it, gets no further until somebody looks at it. */
export function needsAttention({ status, pending = [] }: Run, now: number): boolean {
  return ['incident', 'stuck', 'failed'].includes(status) || pending.some((step) => isNeglected(step, now));
}
