import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import type { CompleteOptions, Parley } from '../../api/parley.ts';
import type { OpenRequest } from '../../api/run.ts';
import { outlineOf } from '../../journal/outline.ts';
import { RequestHistory } from '../../journal/request-history.ts';
import { taskOffer, type TaskOffer } from '../../present/offer.ts';
import { isQuestion, personFor } from '../../present/open-requests.ts';
import { passingText } from '../../present/request-text.ts';
import { ParleyError } from '../../values/errors.ts';
import { problemInWords } from '../../values/form-problems.ts';
import { isObject } from '../../values/json.ts';
import { asRemote } from '../../values/party.ts';
import type { Reply } from '../../values/reply.ts';
import { filledIn, questionPickerFor } from './question-picker.ts';
import { stepAnswerIn, stepPickerFor } from './step-picker.ts';
import type { Call } from './tool.ts';

/** What the client reports. Only `content` is sure to come from the person. */
interface Picked {
  readonly action: 'accept' | 'decline' | 'cancel';
  readonly content?: unknown;
}

export function pickerFor(request: OpenRequest): ElicitRequestFormParams {
  return isQuestion(request) ? questionPickerFor(request) : stepPickerFor(request);
}

function outputOf(
  offer: TaskOffer,
  { action, content }: Picked,
  isTrusted: boolean,
  problems: string[],
): object | undefined {
  if (action === 'accept') return filledIn(offer, isObject(content) ? content : {}, problems);
  if (!isTrusted || offer.kind !== 'reply') return undefined;
  return action === 'decline' ? { declined: true } : { silent: true };
}

const withoutReply = { accept: 'came back empty', decline: 'was declined', cancel: 'was cancelled' };

/** How the agent gets an answer to a question that a picker has left open. */
export const otherWays = 'Show the person its prompt and answerWith, which says how they can answer.';

/** The one place where this channel records a person's word. It gives the reason if nothing was recorded. */
export async function recordPicked(
  { engine, options }: Pick<Call, 'engine' | 'options'>,
  run: string,
  request: string,
  picked: Picked,
): Promise<string | undefined> {
  const { parley } = engine;
  const open = (await parley.get(run)).open.find((each) => each.id === request);
  // A picker's user is taken for the one who was asked first, and must not pass for the one who has it now.
  if (open?.passed) return `What the picker gave was not taken. ${passingText(open.passed)}`;
  const content = picked.action === 'accept' && isObject(picked.content) ? picked.content : {};
  const staysOpen = `The picker ${withoutReply[picked.action]}, perhaps without being shown. That is not the person's word, so ${request} stays open. ${otherWays}`;
  const problems: string[] = [];
  const notTaken = (): string =>
    `What the picker gave was not taken, so ${request} stays open. Tell the person why, and call again for a new picker. ${problems.join(' ')}`;
  if (open && !isQuestion(open)) {
    const answer = stepAnswerIn(open, content, problems);
    if (problems.length > 0) return notTaken();
    if (answer) return record(parley, run, request, { ...answer, by: asRemote(personFor(open)) });
    return content.done === 'no'
      ? `The person says that ${request} is not done, so it stays open.`
      : staysOpen;
  }
  // The journal has a question that has closed since, and a late answer is to be journalled too.
  const question = open ?? new RequestHistory(await outlineOf(engine.pages(run))).questionOf(request);
  if (question === undefined) return `What the picker gave was not taken: ${request} is no longer open.`;
  const offer = taskOffer(question);
  const output = outputOf(offer, picked, options.picker?.isTrusted === true, problems);
  if (output === undefined) return open && staysOpen;
  // The run would take a reply whose data does not fit, and spend its follow-up on a typo.
  const { data, declined } = output as Reply;
  if (offer.kind === 'reply' && data !== undefined && problems.length === 0) {
    const found = await engine.checkForm(run, request, data);
    problems.push(...found.map((problem) => problemInWords(offer.form!, problem)));
  }
  if (problems.length > 0 && !(offer.kind === 'reply' && declined)) return open && notTaken();
  // Silence is nobody's word. Where an agent was asked, naming the person has the run refuse it.
  const isNobodys = picked.action === 'cancel' && question.askedOf?.kind !== 'agent';
  return record(parley, run, request, { output, by: isNobodys ? undefined : asRemote(personFor(question)) });
}

async function record(
  parley: Parley,
  run: string,
  request: string,
  answer: CompleteOptions,
): Promise<string | undefined> {
  try {
    await parley.complete(run, request, { ...answer, wait: false });
    return undefined;
  } catch (error) {
    if (
      !(error instanceof ParleyError) ||
      (error.details.request === undefined && error.code !== 'FORBIDDEN')
    )
      throw error;
    return `What the picker gave was not taken: ${error.message}`;
  }
}
