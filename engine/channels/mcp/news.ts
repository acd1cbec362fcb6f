import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import { isFinal, type Run, type Sequel } from '../../api/run.ts';
import { CallReturns } from '../../journal/call-returns.ts';
import { outlineOf } from '../../journal/outline.ts';
import { elementIn } from '../../journal/request-id.ts';
import { SequelIndex } from '../../present/sequel-index.ts';
import { BoundedMap } from '../../values/collections.ts';
import { isObject, type JsonObject } from '../../values/json.ts';
import { clipped } from '../../values/wording.ts';

interface News {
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
/** A run may finish without this client's looking again. One that is forgotten is told as to a new client. */
const mostRuns = 1_000;

/** What is kept of a journal, so that each entry is read once. Numbers are sequence numbers. */
interface Reading {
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
  readonly #readings = new BoundedMap<string, Reading>(mostRuns);
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** The sequence number of the latest entry that was read. */
  lastRead(run: string): number {
    return this.#readings.get(run)?.read ?? 0;
  }

  /** All since the agent's last step, and what happened beside that step since this client last looked. */
  async read({ id, status }: Run): Promise<News> {
    const reading = this.#readings.get(id) ?? {
      read: 0,
      moved: 0,
      sequels: new SequelIndex(this.#engine),
      calls: new CallReturns(),
      items: [],
      earlierNotes: [],
      olderNotes: 0,
    };
    const looked = reading.read || Infinity;
    for (const entry of await outlineOf(this.#engine.pages(id, reading.read))) add(reading, entry);
    reading.items = [...reading.items, ...reading.calls.take(reading.sequels.requests.open.keys())].filter(
      ({ seq }) => seq > Math.min(reading.moved, looked),
    );
    // Set anew, so that it is the last to be forgotten.
    this.#readings.delete(id);
    if (!isFinal(status)) this.#readings.set(id, reading);
    return {
      hasMoved: reading.moved > 0,
      returned: reading.items.flatMap(({ returned }) => returned ?? []),
      notes: reading.items.flatMap(({ note }) => note ?? []),
      decisions: reading.items.flatMap(({ decision }) => decision ?? []),
      earlierNotes: [...reading.earlierNotes],
      olderNotes: reading.olderNotes,
      metadata: reading.metadata,
      // The agent's own step may be the reply, so that entry counts too.
      sequels: await reading.sequels.since(Math.min(reading.moved - 1, looked)),
    };
  }
}

function add(reading: Reading, entry: Entry): void {
  const { seq } = entry;
  // Another call of the same client may have read it meanwhile.
  if (seq <= reading.read) return;
  reading.read = seq;
  reading.sequels.add(entry);
  reading.calls.add(entry);
  if (entry.type === 'started') reading.metadata = entry.metadata;
  if (entry.type === 'notified') reading.items.push({ seq, note: entry.text });
  const decision = decisionIn(entry);
  // The agent's own step may have given the facts, so it counts as coming just after that entry.
  if (decision) reading.items.push({ seq: seq + 0.5, decision });
  const note = noteIn(entry);
  if (note && reading.earlierNotes.push(note) > mostEarlierNotes) {
    reading.earlierNotes.shift();
    reading.olderNotes++;
  }
  if (entry.type === 'resolved' && entry.resolver === 'outside' && entry.by?.kind === 'agent')
    reading.moved = seq;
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
