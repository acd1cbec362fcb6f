import type { OpenRequest, Run } from '../../../api/run.ts';
import { answerFrom, offerOf, type Entered } from '../../../present/offer.ts';
import { isOpen, personFor } from '../../../present/open-requests.ts';
import { labelOf, requestText } from '../../../present/request-text.ts';
import { watchRun } from '../../../present/watch-run.ts';
import { hasCode } from '../../../values/has-code.ts';
import type { PromptSession } from '../core/prompt-session.ts';
import { particulars } from '../core/run-view.ts';
import { running } from '../output/progress.ts';
import { warn } from '../output/terminal.ts';
import { showMenu } from './menu.ts';
import { Closed, promptsUntil, type Prompts } from './prompts.ts';

/**
 * Has the person at the terminal resolve one of these requests, and gives the run after that, or after
 * the request was closed by something else. Gives `undefined` if they leave it.
 */
export async function pickAndResolve(
  session: PromptSession,
  run: Run,
  requests: readonly OpenRequest[],
): Promise<Run | undefined> {
  const { parley, notes, call, stop, seen } = session;
  const prompts = promptsUntil(stop);
  try {
    const request = await notes.holdDuring(() => whichFirst(prompts, requests));
    prompts.begin(requestText(request).heading, particulars(request));
    seen.add(request.id);
    if (request.askedOf?.kind === 'agent' && call.by === undefined) {
      prompts.warn(
        "An agent is asked, and what is typed here counts as a person's word. An agent passes --by.",
      );
    }
    const offer = offerOf(request);
    for (;;) {
      const entered = await notes.holdDuring(() => whileOpen(session, run, request));
      if (entered === undefined) {
        const late = request.deadline !== undefined && Date.parse(request.deadline) <= Date.now();
        prompts.end(late ? 'The deadline has passed.' : 'This is no longer open.');
        return await running(parley.next(run.id));
      }
      prompts.end();
      const options = { ...call, by: call.by ?? personFor(request) };
      const answer = answerFrom(offer, entered);
      if (answer === undefined) continue;
      try {
        return await running(
          offer.kind === 'reply'
            ? parley.answer(run.id, answer.output!, { ...options, request: request.id })
            : parley.complete(run.id, request.id, { ...options, ...answer }),
        );
      } catch (thrown) {
        const mendable = hasCode(
          thrown,
          'INVALID_OUTPUT',
          'INVALID_CHOICE',
          'LIMIT_EXCEEDED',
          'DECISION_FAILED',
        );
        const overtaken = hasCode(thrown, 'ALREADY_ANSWERED', 'TOO_LATE', 'NOT_OPEN', 'RUN_FINISHED');
        if (!mendable && !overtaken && !hasCode(thrown, 'WRONG_ANSWERER')) throw thrown;
        warn((thrown as Error).message);
        if (!mendable) return overtaken ? await parley.get(run.id) : undefined;
      }
    }
  } catch (thrown) {
    if (!(thrown instanceof Closed)) throw thrown;
    prompts.end('Left for later. No answer was recorded.');
    return undefined;
  }
}

async function whichFirst(prompts: Prompts, requests: readonly OpenRequest[]): Promise<OpenRequest> {
  if (requests.length === 1) return requests[0]!;
  const items = requests.map((request) => ({
    value: request,
    label: labelOf(request),
    hint: request.lane,
  }));
  const picked = await prompts.pick('Several things are open. Which first?', [
    ...items,
    { value: undefined, label: 'Leave them for later' },
  ]);
  if (picked === undefined) throw new Closed();
  return picked;
}

/** Offers the request while the run's timers go on firing. Gives `undefined` once it is no longer open. */
async function whileOpen(
  { parley, stop }: PromptSession,
  run: Run,
  request: OpenRequest,
): Promise<Entered | undefined> {
  const over = new AbortController();
  const end = (): void => over.abort();
  const signal = AbortSignal.any([stop, over.signal]);
  const hasClosed = (now: Run): boolean => !isOpen(now, request.id);
  try {
    const [entered] = await Promise.all([
      showMenu(promptsUntil(signal), offerOf(request)).finally(end),
      watchRun(parley, run.id, { until: hasClosed, signal, onError: end }).finally(end),
    ]);
    return entered;
  } catch (thrown) {
    if (thrown instanceof Closed && hasClosed(await parley.get(run.id))) return undefined;
    throw thrown;
  }
}
