import {
  describeEntry,
  describeParty,
  elementIn,
  isObject,
  type Entry,
  type ProcessTrace,
} from '../../index.ts';
import { pictureOf } from './pictures.ts';
import type { Line, Part, Picture, Place, Story, Turn } from './views.ts';

interface Located {
  readonly process: string;
  readonly part: Part | undefined;
}

/** A journal as people read it. `traces` begins with the process that was started. */
export async function storyOf(traces: readonly ProcessTrace[], journal: readonly Entry[]): Promise<Story> {
  const pictures = await Promise.all(traces.map(pictureOf));
  const index = new PartIndex(pictures);
  return {
    pictures,
    places: placesIn(journal, index),
    lines: journal.map((entry) => lineOf(entry, index)),
    exchange: exchangeIn(journal),
  };
}

class PartIndex {
  readonly #parts: ReadonlyMap<string, ReadonlyMap<string, Part>>;
  readonly main: string;

  constructor(pictures: readonly Picture[]) {
    this.#parts = new Map(
      pictures.map(({ process, parts }) => [process, new Map(parts.map((part) => [part.id, part]))]),
    );
    this.main = pictures[0]?.process ?? '';
  }

  part(process: string, id: string): Part | undefined {
    return this.#parts.get(process)?.get(id);
  }

  /** The call activities in a request's id, then its own step. */
  path(request: string): Located[] {
    let process = this.main;
    return request.split('/').map((segment) => {
      const located = { process, part: this.part(process, elementIn(segment)) };
      process = located.part?.callee ?? process;
      return located;
    });
  }
}

function lineOf(entry: Entry, index: PartIndex): Line {
  const request = 'request' in entry ? entry.request : '';
  const { process, part } = index.path(request).at(-1)!;
  const nameOf = (id: string): string => {
    const name = (id === request ? part : index.part(process, id))?.name;
    return name ? `“${name}”` : id;
  };
  const { seq, at, type } = entry;
  const minor =
    type === 'opened' ||
    (type === 'attempted' && entry.attempt === 1) ||
    (type === 'resolved' && entry.resolver === 'engine' && entry.choice === undefined);
  return { seq, at, type, text: describeEntry(entry, nameOf), minor };
}

function placesIn(journal: readonly Entry[], index: PartIndex): Place[] {
  const open = new Map<string, Place['state']>();
  const places = new Map<string, Place>();
  const mark = (place: Place): void => void places.set(JSON.stringify(place), place);
  for (const entry of journal) {
    const { type } = entry;
    if (type === 'opened' || type === 'retried') open.set(entry.request, 'waiting');
    else if (type === 'faulted' && entry.retryAt === undefined) open.set(entry.request, 'fault');
    else if (type === 'resolved' || type === 'withdrawn' || type === 'caught') open.delete(entry.request);
    else if (type === 'finished') {
      open.clear();
      if (entry.error) mark({ process: entry.error.process, element: entry.error.element, state: 'fault' });
    }
  }
  for (const [request, state] of open) {
    for (const { process, part } of index.path(request)) if (part) mark({ process, element: part.id, state });
  }
  return [...places.values()];
}

function exchangeIn(journal: readonly Entry[]): Turn[] {
  const asked = new Set<string>();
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
    const heading = entry.by ? `${verb} by ${describeParty(entry.by)}` : verb;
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
