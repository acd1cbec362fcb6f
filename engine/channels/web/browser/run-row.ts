import { isNeglected, needsAttention } from '../../../api/attention.ts';
import { isFinal, type Run } from '../../../api/run.ts';
import { labelOf, requestText } from '../../../present/request-text.ts';
import { day } from '../../../values/written-time.ts';
import { errorParts } from '../error-parts.ts';
import { runPath } from './client.ts';
import { facts, h } from './dom.ts';
import { fromNow, statusBadge } from './words.ts';

export const staleDays = 7;

export function isStale({ status, updatedAt }: Run): boolean {
  return !isFinal(status) && Date.now() - Date.parse(updatedAt) >= staleDays * day;
}

/** A run that no program carries on is not called running. */
export function runBadge(run: Run): HTMLElement {
  const isIdle = run.status === 'running' && needsAttention(run, Date.now());
  return statusBadge(isIdle ? 'idle' : run.status);
}

export function runRow(run: Run): HTMLElement {
  const { id, subject, process, processName = process, updatedAt } = run;
  const place = placeOf(run);
  const link = h(
    'a',
    { href: runPath(id) },
    h('strong', { dir: 'auto' }, subject ?? processName),
    h('span', 'badges', isStale(run) && statusBadge('stale'), runBadge(run)),
    place && place !== subject && h('span', { class: 'place', dir: 'auto' }, place),
    facts(subject !== undefined && processName, ['moved ', fromNow(updatedAt)], h('code', {}, id)),
  );
  return h('li', {}, link);
}

function placeOf({ open, pending = [], error, end, endName = end }: Run): string | undefined {
  const failed = pending.filter((step) => step.error);
  if (failed.length > 1) return `${failed.length} incidents: ${failed.map(labelOf).join(', ')}`;
  if (error) return `${failed[0] ? labelOf(failed[0]) : error.element}: ${errorParts(error).sentence}`;
  const idle = pending.find((step) => isNeglected(step, Date.now()));
  if (idle) return `No program has taken up “${labelOf(idle)}”`;
  return (open[0] && requestText(open[0]).title) ?? pending[0]?.name ?? (endName && `Ended at “${endName}”`);
}
