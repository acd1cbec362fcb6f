import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import type { ProcessTrace } from '../../api/parley.ts';
import type { Sequel } from '../../api/run.ts';
import { describeEntry } from '../../journal/entry-sentence.ts';
import { historyOf, lastMigration } from '../../journal/migrations.ts';
import { RequestHistory } from '../../journal/request-history.ts';
import { SequelIndex } from '../../present/sequel-index.ts';
import { isObject, type Json } from '../../values/json.ts';
import type { Party } from '../../values/party.ts';
import { exchangeIn } from './exchange.ts';
import { notableEntries } from './notable-entries.ts';
import { PartIndex } from './part-index.ts';
import { pictureOf } from './pictures.ts';
import { faultsIn, instancesIn, placesIn } from './places.ts';
import type { Line, RunStory, Story } from './views.ts';

/** What `authorize` allows may change while the run does not. */
export async function versionOfStory(engine: Engine, by: Party, run: string): Promise<string> {
  return [
    await engine.lastSeq(run),
    await engine.may(by, 'retry', run),
    await engine.may(by, 'cancel', run),
  ].join();
}

/** A stored run's story. `engine` is the one that `by` has. */
export async function storyFor(engine: Engine, by: Party, run: string, latest = Infinity): Promise<RunStory> {
  const unseen = (await engine.lastSeq(run)) - latest;
  const journal = await notableEntries(engine, run, ({ seq }) => seq > unseen);
  // Read second: a page asks again only for entries after its last line, so the path must not be older than that.
  const traces = await engine.parley.trace(run);
  const story = await storyOf(traces, journal, await new SequelIndex(engine, journal).outcomes(), latest);
  const allowed: RunStory['allowed'][number][] = [];
  if (journal.some(({ type }) => type === 'finished')) return { ...story, allowed };
  const hasIncident = story.faults.some(({ retriedAt }) => retriedAt === undefined);
  if (hasIncident && (await engine.may(by, 'retry', run))) allowed.push('retry');
  if (await engine.may(by, 'cancel', run)) allowed.push('cancel');
  return { ...story, allowed };
}

/**
 * A journal as people read it, with its `latest` lines and turns. Before those, its notable entries will do.
 * `traces` begins with the process that was started.
 */
export async function storyOf(
  traces: readonly ProcessTrace[],
  journal: readonly Entry[],
  sequels: readonly Sequel[] = [],
  latest = Infinity,
): Promise<Story> {
  const pictures = await Promise.all(traces.map(pictureOf));
  const index = new PartIndex(pictures);
  const requests = new RequestHistory(journal);
  // A migration that replays a run may open requests that only its history has.
  const isReplayed = lastMigration(journal)?.byPosition === undefined;
  const current = isReplayed ? new RequestHistory(historyOf(journal)) : requests;
  const instances = instancesIn(traces, index);
  const exchange = exchangeIn(journal, requests, sequels);
  const earlier = {
    lines: Math.max(0, (journal.at(-1)?.seq ?? 0) - latest),
    turns: Math.max(0, exchange.length - latest),
  };
  return {
    pictures,
    places: placesIn(journal, current, index, instances),
    instances,
    faults: faultsIn(journal, current, index),
    lines: linesOf(journal.slice(-latest), requests, index),
    exchange: exchange.slice(earlier.turns),
    ...(earlier.lines > 0 && { earlier }),
  };
}

function linesOf(journal: readonly Entry[], requests: RequestHistory, index: PartIndex): Line[] {
  return journal.map((entry) => {
    const { seq, at, type } = entry;
    const request = 'request' in entry ? entry.request : '';
    const { process = '', node: part } = index.locate(request);
    const nameOf = (id: string): string => {
      const name = (id === request ? part : index.part(process, id))?.name;
      return name ? `“${name}”` : id;
    };
    const [bare, data] = apartFromData(entry, index);
    const callee = part?.callee && `“${index.nameOf(part.callee)}”`;
    const text = describeEntry(bare, { nameOf, callee, requests, showsData: true });
    const isCall = requests.purposeOf(request) === 'call';
    const minor =
      type === 'opened' ||
      (type === 'attempted' && entry.attempt === 1) ||
      (type === 'resolved' && entry.resolver === 'engine' && entry.choice === undefined && !isCall);
    const isEmpty = data === undefined || (isObject(data) && Object.keys(data).length === 0);
    return { seq, at, type, text, minor, ...(!isEmpty && { data }) };
  });
}

/** An entry as its sentence is to tell it, and the data that would clutter that sentence. */
function apartFromData(entry: Entry, index: PartIndex): [Entry, Json?] {
  if (entry.type === 'started')
    return [{ ...entry, process: `“${index.nameOf(entry.process)}”`, input: {} }, entry.input];
  if (entry.type === 'updated') return [{ ...entry, data: {} }, entry.data];
  if (entry.type === 'resolved') return [entry, entry.facts ?? entry.output ?? entry.error?.data];
  if (entry.type === 'kept') return [entry, entry.payload];
  if (entry.type === 'asked') return [{ ...entry, prompt: '' }];
  return entry.type === 'refused' ? [entry, entry.sent] : [entry];
}
