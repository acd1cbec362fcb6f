import { once } from 'node:events';
import type { Ask } from '../../api/bpmn-engine.ts';
import type { Move } from '../../api/entry.ts';
import type { OpenRequest } from '../../api/run.ts';
import type { Request } from '../../machine/state.ts';
import { sleepUntil } from '../../present/due-times.ts';
import { aboutRequest } from '../../runtime/actor/incident.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { acceptAnswer, asReply } from '../../runtime/operations/complete.ts';
import { messageOf, ParleyError, type ErrorCode } from '../../values/errors.ts';
import { isObject, toJson, type JsonObject } from '../../values/json.ts';
import { acceptParty } from '../../values/party.ts';
import { checkReply, type Reply } from '../../values/reply.ts';

/** These leave the question open. Any other refusal is a fault in `ask`, which asking again would not mend. */
const repliersMistakes: readonly ErrorCode[] = ['WRONG_ANSWERER', 'LIMIT_EXCEEDED'];
/** An `ask` that always gives the same reply must not be called for ever. */
const mostRefusals = 10;

/** An open question, and who is to bring its reply. */
interface Asking {
  readonly deployment: Deployment;
  readonly request: Request;
  readonly view: OpenRequest;
  readonly ask: Ask | undefined;
  /** Aborts when the step is stopped. */
  readonly signal: AbortSignal;
}

/** Asks until a reply is taken. Gives nothing if the deadline passes or the step is stopped first. */
export async function takenReply(asking: Asking): Promise<{ move: Move; now: number } | undefined> {
  const { deployment, request } = asking;
  const { clock, logger } = deployment.settings;
  let refused: ParleyError | undefined;
  for (let refusals = 0; refusals < mostRefusals; refusals++) {
    const received = await askUntilDeadline(asking, refused);
    const now = clock.now();
    if (received === undefined || now >= (request.due ?? Infinity)) return undefined;
    try {
      return { move: acceptReply(deployment, request, received.reply, now), now };
    } catch (thrown) {
      if (!(thrown instanceof ParleyError)) throw thrown;
      refused = errorAt(request, thrown.code, `the reply from ask was refused: ${thrown.message}`);
      if (!repliersMistakes.includes(thrown.code)) throw refused;
      logger().warn(refused.message);
    }
  }
  const sentence = `${mostRefusals} replies from ask in a row were refused. The log says why.`;
  throw errorAt(request, refused!.code, sentence, refused);
}

/** What `ask` does after the deadline, or once the step is stopped, is ignored. */
async function askUntilDeadline(
  { deployment, request, view, ask, signal: stopped }: Asking,
  refused: ParleyError | undefined,
): Promise<{ readonly reply: unknown } | undefined> {
  if (ask === undefined)
    throw errorAt(request, 'INVALID_OPTION', 'expected the option ask, as this step puts a question.');
  if (stopped.aborted) return undefined;
  const closing = new AbortController();
  const signal = AbortSignal.any([stopped, closing.signal]);
  // Without a deadline there is no timer, which would keep the program alive.
  const over =
    request.due === undefined
      ? once(signal, 'abort')
      : sleepUntil(request.due, signal, deployment.settings.clock);
  try {
    const received = await Promise.race([
      over.then(() => undefined),
      Promise.resolve(ask(view, { signal, ...(refused && { refused }) })).then((reply) => ({ reply })),
    ]);
    return stopped.aborted ? undefined : received;
  } catch (cause) {
    throw errorAt(request, 'HANDLER_FAILED', `ask failed: ${messageOf(cause)}`, cause);
  } finally {
    closing.abort(new ParleyError('TOO_LATE', 'the question has closed.'));
  }
}

/** Holds what `ask` gave to the rules of `parley.answer`. */
function acceptReply(deployment: Deployment, request: Request, given: unknown, now: number): Move {
  const whole = asReply(given as Reply);
  if (!isObject(whole)) checkReply(whole);
  const { by: author, ...output } = whole as Reply & { readonly by?: unknown };
  const by = author === undefined ? undefined : acceptParty(author, 'by', 'INVALID_OUTPUT');
  const sent = toJson({ output }, 'the answer', 'INVALID_OUTPUT', deployment.settings.limits.replySize);
  const resolution = acceptAnswer(deployment, request, sent as JsonObject, by, now);
  return { type: 'resolved', request: request.id, resolver: 'outside', ...resolution, ...(by && { by }) };
}

function errorAt(request: Request, code: ErrorCode, sentence: string, cause?: unknown): ParleyError {
  const { id, process } = request.node;
  const details = { process: process.id, element: id };
  return new ParleyError(code, aboutRequest(request, sentence), details, { cause });
}
