import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import { isFinal, type Run, type Sequel } from '../../api/run.ts';
import { outlineOf } from '../../journal/outline.ts';
import { SequelIndex } from '../../present/sequel-index.ts';
import { CallReturns } from './call-returns.ts';

export interface News {
  /** Whether an agent has completed a step of the run. */
  readonly hasMoved: boolean;
  /** The calls that have come back, with their ends. Without them, the agent could not judge the gateway after a call. */
  readonly returned: readonly object[];
  readonly notes: readonly string[];
  readonly sequels: readonly Sequel[];
}

/** What is kept of a journal, so that each entry is read once. Numbers are sequence numbers. */
interface Digest {
  read: number;
  /** An agent's latest step. */
  moved: number;
  readonly sequels: SequelIndex;
  readonly calls: CallReturns;
  items: { readonly seq: number; readonly returned?: object; readonly note?: string }[];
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
  if (entry.type === 'notified') digest.items.push({ seq, note: entry.text });
  if (entry.type === 'resolved' && entry.resolver === 'outside' && entry.by?.kind === 'agent')
    digest.moved = seq;
}
