import type { Entry, Purpose } from '../../api/entry.ts';
import type { ClosedStep } from '../../api/notice.ts';
import { CallReturns } from '../../journal/call-returns.ts';
import { isShortened, outlineOf } from '../../journal/outline.ts';
import { isClosing, RequestHistory, type ClosingEntry } from '../../journal/request-history.ts';
import { addTo, BoundedMap } from '../../values/collections.ts';
import { headerOf } from '../actor/live-run.ts';
import { extensionsOf } from '../actor/request-view.ts';
import type { Services } from '../actor/services.ts';
import { locate } from '../deployment/locate.ts';

export interface ClosedSteps {
  /** By the entry that closed them: a step, and the calls that came back with it. */
  readonly bySeq: ReadonlyMap<number, readonly ClosedStep[]>;
  /** The last entry that was read. */
  readonly until: number;
}

const steps: readonly (Purpose | undefined)[] = ['task', 'choice', 'activities'];
/** An event that never happened is no step. */
const events: readonly (Purpose | undefined)[] = ['timer', 'message', 'signal', 'condition'];

/** What has been read of a journal, up to the entry `read`. */
interface Digest {
  read: number;
  hasFinished: boolean;
  /** The first entry and the migrations, which say what diagrams the run was on. */
  readonly headers: Entry[];
  readonly history: RequestHistory;
  readonly calls: CallReturns;
}

/** A shorter journal is quick to read again, and would only take the place of a long one. */
const shortestRemembered = 100;
const mostRemembered = 128;

/** Finds the steps that have closed. It remembers long journals, so that a delivery reads only what is new. */
export class ClosedStepReader {
  readonly #digests = new BoundedMap<string, Digest>(mostRemembered);

  /** The steps that entries after `mark` have closed. */
  async after(services: Services, run: string, mark: number): Promise<ClosedSteps> {
    const known = this.#digests.get(run);
    this.#digests.delete(run);
    // Where a delivery has failed, the mark is behind what was read.
    const digest = known && known.read <= mark ? known : emptyDigest();
    const bySeq = await readOn(services, run, digest, mark);
    if (digest.read >= shortestRemembered && !digest.hasFinished) this.#digests.set(run, digest);
    return { bySeq, until: digest.read };
  }
}

function emptyDigest(): Digest {
  return {
    read: 0,
    hasFinished: false,
    headers: [],
    history: new RequestHistory(),
    calls: new CallReturns(),
  };
}

async function readOn(
  services: Services,
  run: string,
  digest: Digest,
  mark: number,
): Promise<ClosedSteps['bySeq']> {
  const { headers, history, calls } = digest;
  const bySeq = new Map<number, ClosedStep[]>();

  /** On the diagram that the run was on at the time. A pool, which ends as a call does, is no element. */
  async function add(seq: number, id: string, closing: Omit<ClosedStep, 'type' | 'request'>): Promise<void> {
    const header = headerOf(headers.filter((entry) => entry.seq < seq));
    const deployment = await services.deployments.forRun(header);
    const { node } = locate(deployment, id);
    if (node === undefined) return;
    const { process, id: element, name, lane } = node;
    const extensions = extensionsOf(deployment, node);
    const drawn = { ...(lane !== undefined && { lane }), ...(extensions.length > 0 && { extensions }) };
    const request = { id, process: process.id, element, name, ...drawn };
    addTo(bySeq, seq, { type: 'closed', request, ...closing });
  }

  for (const entry of await outlineOf(services.runs.pages(run, digest.read))) {
    digest.read = entry.seq;
    digest.hasFinished = entry.type === 'finished';
    if (entry.type === 'started' || entry.type === 'migrated') headers.push(entry);
    // A history that held every output would grow as the journal does.
    history.add(entry.type === 'resolved' ? { ...entry, output: undefined } : entry);
    calls.add(entry);
    if (entry.seq <= mark || !isClosing(entry) || !closesStep(entry, history)) continue;
    const whole = isShortened(entry) ? (await services.runs.entry(run, entry.seq))! : entry;
    await add(entry.seq, entry.request, closingOf(whole, history));
  }
  for (const { seq, request, returned } of calls.take(history.open.keys())) {
    const { end, output } = returned;
    if (seq > mark) await add(seq, request, { how: 'answered', output: { end, output } });
  }
  return bySeq;
}

function closesStep(entry: ClosingEntry, history: RequestHistory): boolean {
  const purpose = history.purposeOf(entry.request);
  return steps.includes(purpose) || (entry.type !== 'withdrawn' && events.includes(purpose));
}

function closingOf(entry: Entry, history: RequestHistory): Omit<ClosedStep, 'type' | 'request'> {
  const { how, by } = history.closingOf(entry)!;
  if (entry.type !== 'resolved') return { how: entry.type === 'caught' ? 'answered' : how };
  const { output, choice, names, error, reason, metadata } = entry;
  const fields = Object.entries({ by, output, choice, names, error, reason, metadata });
  return { how, ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)) };
}
