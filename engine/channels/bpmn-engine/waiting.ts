import type { Ask } from '../../api/bpmn-engine.ts';
import type { Move } from '../../api/entry.ts';
import type { Clock } from '../../api/parley.ts';
import type { OpenRequest } from '../../api/run.ts';
import type { Request } from '../../machine/state.ts';
import { aboutRequest } from '../../runtime/actor/incident.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { acceptAnswer, asReply } from '../../runtime/operations/complete.ts';
import { messageOf, ParleyError, type ErrorCode } from '../../values/errors.ts';
import { isObject, toJson, type JsonObject } from '../../values/json.ts';
import { acceptParty } from '../../values/party.ts';
import { checkReply, type Reply } from '../../values/reply.ts';

/** The clock is read this often, since it may be the user's own, and a machine's timers stand still while it sleeps. */
const longestSleep = 1_000;

/** Resolves at that time, or as soon as `signal` aborts. */
export function sleepUntil(time: number, clock: Clock, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const look = (): void => {
      clearTimeout(timer);
      const left = time - clock.now();
      if (left <= 0 || signal.aborted) {
        signal.removeEventListener('abort', look);
        resolve();
      } else if (left < Infinity) timer = setTimeout(look, Math.min(left, longestSleep));
    };
    signal.addEventListener('abort', look);
    look();
  });
}

/** Gives nothing if the deadline passes or the step is stopped first. What `ask` does after that is ignored. */
export async function askUntilDeadline(
  request: Request,
  view: OpenRequest,
  { ask, signal: stopped }: { readonly ask: Ask | undefined; readonly signal: AbortSignal },
  clock: Clock,
): Promise<{ readonly reply: unknown } | undefined> {
  if (ask === undefined)
    throw errorAt(request, 'INVALID_OPTION', 'expected the option ask, as this step puts a question.');
  if (stopped.aborted) return undefined;
  const closing = new AbortController();
  const signal = AbortSignal.any([stopped, closing.signal]);
  const overdue = sleepUntil(request.due ?? Infinity, clock, signal).then(() => undefined);
  try {
    const received = await Promise.race([
      overdue,
      Promise.resolve(ask(view, { signal })).then((reply) => ({ reply })),
    ]);
    return stopped.aborted ? undefined : received;
  } catch (cause) {
    throw errorAt(request, 'HANDLER_FAILED', `ask failed: ${messageOf(cause)}`, cause);
  } finally {
    closing.abort(new ParleyError('TOO_LATE', 'the question has closed.'));
  }
}

/** Holds what `ask` gave to the rules of `parley.answer`. */
export function acceptReply(deployment: Deployment, request: Request, given: unknown, now: number): Move {
  try {
    const whole = asReply(given as Reply);
    if (!isObject(whole)) checkReply(whole);
    const { by: author, ...output } = whole as Reply & { readonly by?: unknown };
    const by = author === undefined ? undefined : acceptParty(author, 'by', 'INVALID_OUTPUT');
    const sent = toJson({ output }, 'the answer', 'INVALID_OUTPUT', deployment.settings.limits.replySize);
    const resolution = acceptAnswer(deployment, request, sent as JsonObject, by, now);
    return { type: 'resolved', request: request.id, resolver: 'outside', ...resolution, ...(by && { by }) };
  } catch (thrown) {
    if (!(thrown instanceof ParleyError)) throw thrown;
    // Under Parley's own runtime it would, but here the refusal ends the discussion.
    const reason = thrown.message.replace(' The question stays open.', '');
    throw errorAt(request, thrown.code, `the reply from ask was refused: ${reason}`);
  }
}

function errorAt(request: Request, code: ErrorCode, sentence: string, cause?: unknown): ParleyError {
  const { id, process } = request.node;
  const details = { process: process.id, element: id };
  return new ParleyError(code, aboutRequest(request, sentence), details, { cause });
}
