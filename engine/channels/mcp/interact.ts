import { isFinal, type OpenRequest, type Run } from '../../api/run.ts';
import { watchRun } from '../../present/watch-run.ts';
import { pause } from '../../values/pause.ts';
import { hasWork, takesPicker } from './steps.ts';
import type { Call } from './tool.ts';

export interface Interaction {
  /** Aborts when the call has waited long enough, or is cancelled. */
  readonly timeUp: AbortSignal;
  /** Whether to wait for something to do, even with no picker open. */
  readonly wait: boolean;
  /** Opens a picker. `handOver` says that the call itself has to ask for it. */
  readonly offer:
    ((run: string, question: OpenRequest) => Promise<string | undefined>) | 'handOver' | undefined;
  /** Questions that this call does not offer again. */
  readonly offered: Set<string>;
  readonly remarks: string[];
}

/** How long handlers get to finish before the run is looked at. A slower one goes on in the background. */
const restMilliseconds = 500;

/** Stays with a run until the agent has something to do or to hear, or time is up. */
export async function interact(
  call: Call,
  id: string,
  { timeUp, wait, offer, offered, remarks }: Interaction,
): Promise<{ readonly run: Run; readonly question?: OpenRequest }> {
  const { parley, news } = call;
  const { onError } = call.options;
  const pickers = new Set<Promise<void>>();
  const carryOn = (): Promise<unknown> =>
    Promise.race([parley.next(id).catch(onError), pause(restMilliseconds, timeUp)]);
  const questionIn = ({ open }: Run): OpenRequest | undefined =>
    offer &&
    open.find((request) => takesPicker(call, request) && !request.passed && !offered.has(request.id));
  const isToBeReported = (run: Run): boolean => {
    const isWorthWaiting = wait || pickers.size > 0 || run.status === 'running';
    return hasWork(call, run) || run.status === 'incident' || isFinal(run.status) || !isWorthWaiting;
  };

  await parley.get(id);
  await carryOn();
  for (;;) {
    const run = await parley.get(id);
    if (timeUp.aborted) return { run };
    const question = questionIn(run);
    if (offer && question) {
      offered.add(question.id);
      if (offer === 'handOver') return { run, question };
      const picker: Promise<void> = offer(id, question).then((remark) => {
        if (remark !== undefined) remarks.push(remark);
        pickers.delete(picker);
      });
      pickers.add(picker);
      continue;
    }
    if (isToBeReported(run)) return { run };
    const over = new AbortController();
    const watching = watchRun(parley, id, {
      until: (now) => questionIn(now) !== undefined || isToBeReported(now),
      signal: AbortSignal.any([timeUp, over.signal]),
      after: news.lastRead(id),
      onError,
    });
    // A picker may close without changing the run.
    await Promise.race([watching, ...pickers]).finally(() => over.abort());
    if (!timeUp.aborted) await carryOn();
  }
}
