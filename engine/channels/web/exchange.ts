import { describeParty, isObject, RequestIndex, type Entry } from '../../index.ts';
import type { Turn } from './views.ts';

/** The questions, replies and notes in a journal. */
export function exchangeIn(journal: readonly Entry[]): Turn[] {
  const asked = new Set<string>();
  const requests = new RequestIndex(journal);
  return journal.flatMap((entry): Turn | Turn[] => {
    const { at } = entry;
    if (entry.type === 'notified') return { kind: 'note', at, heading: 'Note', text: entry.text };
    if (entry.type === 'asked') {
      asked.add(entry.request);
      const heading = entry.askedOf ? `Put to ${describeParty(entry.askedOf)}` : 'Question';
      return { kind: 'question', at, heading, text: entry.prompt };
    }
    if (entry.type !== 'resolved' || !asked.has(entry.request)) return [];
    const reply = replyIn(entry.output);
    if (entry.resolver === 'clock' || reply.silent === true) {
      return { kind: 'silence', at, heading: 'No answer came', text: '' };
    }
    const verb = reply.declined === true ? 'Declined' : 'Answered';
    const by = requests.authorOf(entry);
    const heading = by ? `${verb} by ${describeParty(by)}` : verb;
    return { kind: 'reply', at, heading, text: entry.error?.message ?? wordsOf(reply) };
  });
}

type Fields = Readonly<Record<string, unknown>>;

/** A question with `replyAs` keeps the reply, with its time, under that one key. */
function replyIn(output: unknown): Fields {
  if (!isObject(output)) return {};
  const [only, ...others] = Object.values(output);
  return others.length === 0 && isObject(only) && typeof only.at === 'string' ? only : output;
}

function wordsOf(reply: Fields): string {
  const isReply = Object.keys(reply).every((key) => ['text', 'data', 'declined', 'by', 'at'].includes(key));
  const parts = isReply ? [reply.text, reply.data] : [reply];
  return parts
    .flatMap((part) =>
      part === undefined ? [] : typeof part === 'string' ? part : JSON.stringify(part, undefined, 2),
    )
    .join('\n');
}
