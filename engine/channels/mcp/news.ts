import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import { isFinal, type Run, type Sequel } from '../../api/run.ts';
import { CallReturns } from '../../journal/call-returns.ts';
import { outlineOf } from '../../journal/outline.ts';
import { elementIn } from '../../journal/request-id.ts';
import { SequelIndex } from '../../present/sequel-index.ts';
import { isObject, type JsonObject } from '../../values/json.ts';
import { clipped } from '../../values/wording.ts';

export interface News {
  /** Whether an agent has completed a step of the run. */
  readonly hasMoved: boolean;
  /** The calls that have come back, with their ends. Without them, the agent could not judge the gateway after a call. */
  readonly returned: readonly object[];
  readonly notes: readonly string[];
  readonly sequels: readonly Sequel[];
  /** The gateways' decisions that had several outputs. */
  readonly decisions: readonly object[];
  /** The latest notes of the whole run, and how many came before them. */
  readonly earlierNotes: readonly object[];
  readonly olderNotes: number;
  /** What the run was started with, beside its input. */
  readonly metadata: JsonObject | undefined;
}

const mostEarlierNotes = 25;
const longestNote = 4_000;

/** What is kept of a journal, so that each entry is read once. Numbers are sequence numbers. */
interface Digest {
  read: number;
  /** An agent's latest step. */
  moved: number;
  readonly sequels: SequelIndex;
  readonly calls: CallReturns;
  items: {
    readonly seq: number;
    readonly returned?: object;
    readonly note?: string;
    readonly decision?: object;
  }[];
  readonly earlierNotes: object[];
  olderNotes: number;
  metadata?: JsonObject;
}

/** What one client is to hear of each run. */
export class NewsReader {
  readonly #digests = new Map<string, Digest>();
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** The sequence number of the latest entry that was read. */
  lastRead(run: string): number {
    return this.#digests.get(run)?.read ?? 0;
  }

  /** All since the agent's last step, and what happened beside that step since this client last looked. */
  async read({ id, status }: Run): Promise<News> {
    const digest = this.#digests.get(id) ?? {
      read: 0,
      moved: 0,
      sequels: new SequelIndex(this.#engine),
      calls: new CallReturns(),
      items: [],
      earlierNotes: [],
      olderNotes: 0,
    };
    const looked = digest.read || Infinity;
    for (const entry of await outlineOf(this.#engine.pages(id, digest.read))) add(digest, entry);
    digest.items = [...digest.items, ...digest.calls.take(digest.sequels.requests.open.keys())].filter(
      ({ seq }) => seq > Math.min(digest.moved, looked),
    );
    if (isFinal(status)) this.#digests.delete(id);
    else this.#digests.set(id, digest);
    return {
      hasMoved: digest.moved > 0,
      returned: digest.items.flatMap(({ returned }) => returned ?? []),
      notes: digest.items.flatMap(({ note }) => note ?? []),
      decisions: digest.items.flatMap(({ decision }) => decision ?? []),
      earlierNotes: [...digest.earlierNotes],
      olderNotes: digest.olderNotes,
      metadata: digest.metadata,
      // The agent's own step may be the reply, so that entry counts too.
      sequels: await digest.sequels.since(Math.min(digest.moved - 1, looked)),
    };
  }
}

function add(digest: Digest, entry: Entry): void {
  const { seq } = entry;
  // Another call of the same client may have read it meanwhile.
  if (seq <= digest.read) return;
  digest.read = seq;
  digest.sequels.add(entry);
  digest.calls.add(entry);
  if (entry.type === 'started') digest.metadata = entry.metadata;
  if (entry.type === 'notified') digest.items.push({ seq, note: entry.text });
  const decision = decisionIn(entry);
  // The agent's own step may have given the facts, so it counts as coming just after that entry.
  if (decision) digest.items.push({ seq: seq + 0.5, decision });
  const note = noteIn(entry);
  if (note && digest.earlierNotes.push(note) > mostEarlierNotes) {
    digest.earlierNotes.shift();
    digest.olderNotes++;
  }
  if (entry.type === 'resolved' && entry.resolver === 'outside' && entry.by?.kind === 'agent')
    digest.moved = seq;
}

function decisionIn(entry: Entry): object | undefined {
  if (entry.type !== 'resolved' || !entry.choice || !isObject(entry.output)) return undefined;
  const node = elementIn(entry.request);
  const outputs = entry.resolver === 'engine' || entry.facts ? entry.output[node] : undefined;
  return outputs === undefined ? undefined : { node, outputs };
}

/** A handler's note, or the remark that somebody left with a step or an update. */
function noteIn(entry: Entry): object | undefined {
  const isRemark = entry.type === 'updated' || (entry.type === 'resolved' && entry.resolver === 'outside');
  const text = entry.type === 'notified' ? entry.text : isRemark ? entry.reason : undefined;
  if (!text) return undefined;
  return {
    node: 'request' in entry ? elementIn(entry.request) : undefined,
    at: entry.at,
    by: 'by' in entry ? entry.by : undefined,
    note: clipped(text, longestNote),
  };
}
