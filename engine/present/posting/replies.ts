import { writtenAt, type Engine } from '../../api/engine.ts';
import { keysOf } from '../../values/audience.ts';
import { enteredJson } from '../../values/entered-value.ts';
import { affectsAllRuns, ParleyError, type ErrorCode } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { isObject, tryParseJson } from '../../values/json.ts';
import { asRemote, type Party } from '../../values/party.ts';
import type { PostTo } from '../../values/question.ts';
import { foldName } from '../../values/wording.ts';
import { day } from '../../values/written-time.ts';
import { answerFrom, taskOffer, type Answer, type Entered, type TaskOffer } from '../offer.ts';
import { closingText } from '../request-text.ts';
import { checkNoForgedRecord } from '../whose-word.ts';
import { inUtc } from './post-text.ts';
import { RunQuestions, type AskedQuestion } from './run-questions.ts';
import type { PostedQuestion, QuestionPost } from './thread.ts';

/** What an account has sent. A channel passes on nothing that a bot wrote. */
export interface Incoming {
  readonly service: keyof PostTo;
  readonly account: string;
  /** The service's id for the comment, message or click. A repeat is then harmless. */
  readonly key: string;
  /** When they wrote it, in milliseconds, by the service's clock. */
  readonly at?: number;
  /** What they wrote, whole; or what they entered with the channel's controls. */
  readonly said: string | Entered;
}

export type Taken =
  | { readonly kind: 'stored' }
  /** `text` is for whoever sent it. A stranger's words are not even journalled. */
  | { readonly kind: 'stranger' | 'late' | 'refused'; readonly text: string };

const refusals: readonly ErrorCode[] = [
  'WRONG_ANSWERER',
  'FORBIDDEN',
  'INVALID_OUTPUT',
  'LIMIT_EXCEEDED',
  'NOT_OPEN',
];
const latenesses: readonly ErrorCode[] = ['ALREADY_ANSWERED', 'TOO_LATE', 'RUN_FINISHED'];

/** For how long a channel keeps how far it has read the replies at a place, from the last that it read. */
export const progressLifetime = 366 * day;

export const toStranger = 'Parley does not know whose account this is, so this is not an answer.';

/** Whether the question was put to this person, whether or not it is still open. */
export function isAskedOf(engine: Engine, { audience }: QuestionPost, person: Party): boolean {
  return keysOf(engine.memberOf(person)).some((key) => audience.includes(key));
}

/** Resolves once the reply is stored or turned down. If it rejects, the store failed: do not acknowledge the event. */
export async function takeReply(
  engine: Engine,
  { thread: { run }, post }: PostedQuestion,
  incoming: Incoming,
): Promise<Taken> {
  const { service, account, key, at, said } = incoming;
  const person = engine.people.withAccount(service, account);
  if (!person) return { kind: 'stranger', text: toStranger };
  const questions = new RunQuestions(engine, run, service);
  try {
    await questions.catchUp();
    const { id, entry } = questions.get(post.asked);
    const offer = taskOffer(entry);
    const answer = typeof said === 'string' ? answerIn(said, offer) : answerFrom(offer, said);
    if (answer === undefined)
      return { kind: 'refused', text: `Nothing was recorded: ${expectationOf(offer)}.` };
    await checkNoForgedRecord(engine, answer.output, person, { run });
    await engine.parley.complete(run, id, {
      ...answer,
      by: asRemote(person),
      key: `${service}:${key}`,
      wait: false,
      // The entry carries the time at which it is stored, which may be after the deadline.
      ...(at !== undefined && { [writtenAt]: at, metadata: { writtenAt: isoTime(at) } }),
    });
    return { kind: 'stored' };
  } catch (error) {
    if (!(error instanceof ParleyError) || affectsAllRuns(error)) throw error;
    // The first form of a message that has since been edited is what counts.
    if (error.code === 'KEY_REUSED') return { kind: 'stored' };
    if (refusals.includes(error.code))
      return { kind: 'refused', text: `This was not taken as the answer: ${error.message}` };
    if (!latenesses.includes(error.code)) {
      // Such as a damaged run. It must not hold up the replies to others, and its message may name files.
      engine.log().error({ run }, error.message);
      return { kind: 'refused', text: "This could not be recorded. Parley's log says why." };
    }
    await questions.catchUp();
    return { kind: 'late', text: lateText(questions.get(post.asked), incoming) };
  }
}

/** Words in a conversation are never marked as "something else": that would settle a question on "what do you mean?". */
function answerIn(text: string, offer: TaskOffer): Answer | undefined {
  if (text.trim() === '') return undefined;
  if (offer.kind === 'reply') return { output: { text } };
  const typed = foldName(text);
  const picks = offer.picks.filter(({ id, label }) => [id, label].map(foldName).includes(typed));
  if (picks.length === 1) return answerFrom(offer, { pick: picks[0]!.id });
  const json = text.trim().replace(/^```(?:json)?(.*)```$/is, '$1');
  if (!isObject(tryParseJson(json))) return undefined;
  const { value: data, problem } = enteredJson(json);
  if (problem !== undefined) throw new ParleyError('INVALID_OUTPUT', problem);
  return answerFrom(offer, { data });
}

function expectationOf(offer: TaskOffer): string {
  if (offer.kind === 'reply') return 'the reply was empty';
  return `this question takes ${offer.picks.length > 0 ? 'one of its options, or ' : ''}its fields as a JSON object`;
}

/** A deadline that has fired may have started other work, which cannot be undone. */
function lateText({ closing }: AskedQuestion, { at = Infinity }: Incoming): string {
  if (closing?.how === 'deadline' && at < Date.parse(closing.at)) {
    return `You wrote this in time, but Parley read it only after the deadline (${inUtc(closing.at)}), so it does not count as the answer. The run's journal keeps it.`;
  }
  const what = closing ? ` ${closingText(closing)} (${inUtc(closing.at)}).` : '';
  return `This came too late, and does not count as the answer.${what}`;
}
