import type { Entry, Purpose } from '../../api/entry.ts';
import type { ClosedStep } from '../../api/notice.ts';
import { CallReturns } from '../../journal/call-returns.ts';
import { isShortened, outlineOf } from '../../journal/outline.ts';
import { isClosing, RequestHistory, type ClosingEntry } from '../../journal/request-history.ts';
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

/** The steps that entries after `mark` have closed. */
export async function closedStepsAfter(services: Services, run: string, mark: number): Promise<ClosedSteps> {
  const journal = await outlineOf(services.runs.pages(run));
  const history = new RequestHistory();
  const calls = new CallReturns();
  const bySeq = new Map<number, ClosedStep[]>();
  const migrations = journal.filter(({ type }) => type === 'migrated');

  /** On the diagram that the run was on at the time. A pool, which ends as a call does, is no element. */
  async function add(seq: number, id: string, closing: Omit<ClosedStep, 'type' | 'request'>): Promise<void> {
    const header = headerOf([journal[0]!, ...migrations.filter((migration) => migration.seq < seq)]);
    const deployment = await services.deployments.forRun(header);
    const { node } = locate(deployment, id);
    if (node === undefined) return;
    const { process, id: element, name, lane } = node;
    const extensions = extensionsOf(deployment, node);
    const drawn = { ...(lane !== undefined && { lane }), ...(extensions.length > 0 && { extensions }) };
    const request = { id, process: process.id, element, name, ...drawn };
    bySeq.set(seq, [...(bySeq.get(seq) ?? []), { type: 'closed', request, ...closing }]);
  }

  for (const entry of journal) {
    history.add(entry);
    calls.add(entry);
    if (entry.seq <= mark || !isClosing(entry) || !closesStep(entry, history)) continue;
    const whole = isShortened(entry) ? (await services.runs.entry(run, entry.seq))! : entry;
    await add(entry.seq, entry.request, closingOf(whole, history));
  }
  for (const { seq, request, returned } of calls.take(history.open.keys())) {
    const { end, output } = returned;
    if (seq > mark) await add(seq, request, { how: 'answered', output: { end, output } });
  }
  return { bySeq, until: journal.at(-1)!.seq };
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
