import type { OpenRequest, Run } from '../../../api/run.ts';
import { nextDue, sleepUntil } from '../core/due-times.ts';
import { hasCode } from '../core/exit-status.ts';
import { running } from '../core/progress.ts';
import { typedBy, type PromptSession } from '../core/prompt-session.ts';
import { headingOf, particulars, titleOf } from '../core/run-view.ts';
import { warn } from '../core/terminal.ts';
import { offer, type Given } from './menu.ts';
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
    prompts.begin(headingOf(request), particulars(request).join('\n'));
    seen.add(request.id);
    if (request.askedOf?.kind === 'agent' && call.by === undefined) {
      prompts.warn(
        "An agent is asked, and what is typed here counts as a person's word. An agent passes --by.",
      );
    }
    for (;;) {
      const given = await notes.holdDuring(() => whileOpen(session, run, request));
      if (given === undefined) {
        const late = request.deadline !== undefined && Date.parse(request.deadline) <= Date.now();
        prompts.end(late ? 'The deadline has passed.' : 'This is no longer open.');
        return await running(parley.next(run.id));
      }
      prompts.end();
      const options = { ...call, by: call.by ?? typedBy(request) };
      try {
        return await running(
          'reply' in given
            ? parley.answer(run.id, given.reply, { ...options, request: request.id })
            : parley.complete(run.id, request.id, { ...options, ...given.completion }),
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
    label: titleOf(request),
    hint: request.lane,
  }));
  const picked = await prompts.pick('Several things are open. Which first?', [
    ...items,
    { value: undefined, label: 'Leave them for later' },
  ]);
  if (picked === undefined) throw new Closed();
  return picked;
}

/** How soon an answer given elsewhere is noticed. */
const lookAgainMs = 1000;

/** Offers the request while the run's timers go on firing. Gives `undefined` once it is no longer open. */
async function whileOpen(
  { parley, stop }: PromptSession,
  run: Run,
  request: OpenRequest,
): Promise<Given | undefined> {
  const over = new AbortController();
  const end = (): void => over.abort();
  const watch = async (): Promise<void> => {
    for (let now = run; now.open.some(({ id }) => id === request.id); now = await parley.get(run.id)) {
      const due = nextDue(now, { deadlines: true });
      await sleepUntil(Math.min(due, Date.now() + lookAgainMs), over.signal);
      if (over.signal.aborted) return;
      // Not awaited: it lasts until the run rests, and the prompt is to close before that.
      if (due <= Date.now()) parley.next(run.id).catch(end);
    }
  };
  const watching = watch().finally(end);
  stop.addEventListener('abort', end);
  try {
    return await Promise.all([offer(promptsUntil(over.signal), request).finally(end), watching]).then(
      ([given]) => given,
    );
  } catch (thrown) {
    const stillOpen = async (): Promise<boolean> =>
      (await parley.get(run.id)).open.some(({ id }) => id === request.id);
    if (thrown instanceof Closed && !(await stillOpen())) return undefined;
    throw thrown;
  } finally {
    stop.removeEventListener('abort', end);
  }
}
