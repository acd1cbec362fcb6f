import type { Entry } from '../../api/entry.ts';
import type { Sequel } from '../../api/run.ts';
import type { RequestHistory } from '../../journal/request-history.ts';
import { isObject, type Json } from '../../values/json.ts';
import { describeParty } from '../../values/party.ts';
import type { Turn } from './views.ts';

const verbs = { answered: 'Answered', declined: 'Declined', failed: 'Ended with an error' };

/** The questions, replies and notes in a journal, and what was settled or not. */
export function exchangeIn(
  journal: readonly Entry[],
  requests: RequestHistory,
  sequels: readonly Sequel[],
): Turn[] {
  const bySeq = new Map(sequels.map((sequel) => [sequel.seq, sequel]));
  return journal.flatMap((entry): Turn | Turn[] => {
    const { at } = entry;
    const sequel = bySeq.get(entry.seq);
    if (sequel?.kind === 'settled' || sequel?.kind === 'unsettled')
      return { kind: sequel.kind, at, heading: 'Outcome', text: sequel.text };
    if (entry.type === 'notified') return { kind: 'note', at, heading: 'Note', text: entry.text };
    if (entry.type === 'asked') {
      const heading = entry.askedOf ? `Put to ${describeParty(entry.askedOf)}` : 'Question';
      return { kind: 'question', at, heading, text: entry.prompt };
    }
    if (entry.type === 'passed') {
      const heading = `Passed to ${describeParty(entry.to)}${entry.by ? ` by ${describeParty(entry.by)}` : ''}`;
      return { kind: 'note', at, heading, text: entry.reason ?? '' };
    }
    if (entry.type !== 'resolved' || !requests.questionOf(entry.request)) return [];
    const { how, by } = requests.closingOf(entry)!;
    if (how === 'deadline' || how === 'silent' || how === 'withdrawn')
      return { kind: 'silence', at, heading: 'No answer came', text: '' };
    const heading = by ? `${verbs[how]} by ${describeParty(by)}` : verbs[how];
    return { kind: 'reply', at, heading, text: entry.error?.message ?? wordsOf(entry.output) };
  });
}

function wordsOf(output: Json | undefined): string {
  const reply = isObject(output) ? output : {};
  const isReply = Object.keys(reply).every((key) => ['text', 'data', 'other', 'declined'].includes(key));
  const parts = isReply ? [reply.text, reply.data] : [reply];
  return parts
    .flatMap((part) =>
      part === undefined ? [] : typeof part === 'string' ? part : JSON.stringify(part, undefined, 2),
    )
    .join('\n');
}
