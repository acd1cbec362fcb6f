import type { NoticeKind } from '../../api/notice.ts';
import type { OutboxScope } from '../../store/contract/outbox.ts';
import { ParleyError } from '../../values/errors.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';

const usualKinds: readonly NoticeKind[] = ['question', 'note'];
const kinds: readonly NoticeKind[] = [...usualKinds, 'task', 'reminder', 'closed', 'incident', 'finished'];

export function scopeOf(wanted: readonly NoticeKind[]): OutboxScope {
  return wanted.every((kind) => usualKinds.includes(kind) || kind === 'reminder') ? 'questions' : 'any';
}

/** The kinds of notice that a hook asks for. `place` names the option in errors. */
export function acceptKinds(given: unknown, place: string): readonly NoticeKind[] {
  if (given === undefined) return usualKinds;
  const refuse = (found: unknown, hint = ''): never => {
    const message = `${place}: expected a list with any of ${listOf(kinds)}, but found ${show(found)}.${hint}`;
    throw new ParleyError('INVALID_OPTION', message);
  };
  if (!Array.isArray(given)) return refuse(given);
  return given.map(
    (name: unknown) => kinds.find((kind) => kind === name) ?? refuse(name, didYouMean(String(name), kinds)),
  );
}
