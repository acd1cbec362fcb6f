import { isFinal, type OpenRequest, type Run } from '../../api/run.ts';
import { pause } from '../../values/pause.ts';
import { hasWork, isForPerson } from './steps.ts';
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

const glanceMilliseconds = 500;

/** Stays with a run until the agent has something to do or to hear, or time is up. */
export async function interact(
  { parley, options }: Call,
  id: string,
  { timeUp, wait, offer, offered, remarks }: Interaction,
): Promise<{ readonly run: Run; readonly question?: OpenRequest }> {
  const glance = (): Promise<void> => pause(glanceMilliseconds, timeUp);
  await parley.get(id);
  const pickers = new Set<Promise<unknown>>();
  const carryOn = (): Promise<unknown> => parley.next(id).catch(options.onError);
  // A slow handler goes on in the background, long after this call has returned.
  await Promise.race([carryOn(), glance()]);
  for (;;) {
    const run = await parley.get(id);
    const question = offer && run.open.find((request) => isForPerson(request) && !offered.has(request.id));
    if (offer && question && !timeUp.aborted) {
      offered.add(question.id);
      if (offer === 'handOver') return { run, question };
      const picker: Promise<unknown> = offer(id, question).then(async (remark) => {
        if (remark !== undefined) remarks.push(remark);
        await Promise.race([carryOn(), glance()]);
        pickers.delete(picker);
      });
      pickers.add(picker);
      continue;
    }
    const isWorthWaiting = wait || pickers.size > 0 || run.status === 'running';
    const hasNews = hasWork(run) || run.status === 'incident' || isFinal(run.status);
    if (hasNews || !isWorthWaiting || timeUp.aborted) return { run };
    await Promise.race([glance(), ...pickers]);
  }
}
