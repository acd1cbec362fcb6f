import type { NoticeKind } from '../../api/notice.ts';
import type { OutboxScope } from '../../store/contract/outbox.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { didYouMean, listOf } from '../../values/wording.ts';

const usualKinds: readonly NoticeKind[] = ['question', 'note'];
const kinds: readonly NoticeKind[] = [...usualKinds, 'task', 'reminder', 'closed', 'incident', 'finished'];

export function scopeOf(wanted: readonly NoticeKind[]): OutboxScope {
  return wanted.every((kind) => usualKinds.includes(kind) || kind === 'reminder') ? 'questions' : 'any';
}

/** The kinds of notice that a hook asks for. `place` names the option in errors. */
export function acceptKinds(given: unknown, place: string): readonly NoticeKind[] {
  if (given === undefined) return usualKinds;
  const refuse = (found: unknown, hint?: string): never =>
    refuseOption(place, `a list with any of ${listOf(kinds)}`, found, hint);
  if (!Array.isArray(given)) return refuse(given);
  return given.map(
    (name: unknown) => kinds.find((kind) => kind === name) ?? refuse(name, didYouMean(String(name), kinds)),
  );
}
