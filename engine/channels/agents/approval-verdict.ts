import type { Approval, ApprovalRecord } from '../../api/approval.ts';
import type { Entry } from '../../api/entry.ts';
import type { Run } from '../../api/run.ts';
import { isObject, type JsonObject } from '../../values/json.ts';
import { describeParty } from '../../values/party.ts';
import { no, yes, type PutCall } from './approval-question.ts';

/** What a finished discussion comes to. Whatever is not a person's plain yes, or their own arguments, is a no. */
export function approvalOf(finished: Run, journal: readonly Entry[], { input, shown }: PutCall): Approval {
  const { id: run, status, output } = finished;
  const denied = (why: string) =>
    ({ run, approved: false, input, reason: `The call was not approved: ${why}` }) as const;
  if (status !== 'ended') return denied(`the question was closed without an answer (${status}).`);
  const record = output as unknown as ApprovalRecord;
  // The user may have replaced the step that words the message.
  if (!record.exchange.some(({ asked }) => asked.includes(shown))) {
    return { ...denied('no message showed its arguments.'), record };
  }
  if (isPersonsWord(record)) {
    if (record.answer === yes && !triedToEdit(record) && !journal.some(suggestsAnotherAnswer))
      return { run, approved: true, edited: false, input, record };
    const edit = editIn(record);
    if (edit) return { run, approved: true, edited: true, input: edit, record };
  }
  return { ...denied(whatWasSaid(record)), record };
}

function isPersonsWord({ outcome, determinedBy, interpreted, answeredBy }: ApprovalRecord): boolean {
  return outcome === 'settled' && determinedBy === 'asked' && !interpreted && answeredBy.kind === 'person';
}

/** The discussion takes words beside a form for a remark. Here they may be "do not run it", so the form has to come alone. */
function editIn({ answer, exchange }: ApprovalRecord): JsonObject | undefined {
  const isAlone = exchange.at(-1)?.answered === JSON.stringify(answer);
  return isAlone && isObject(answer) && isObject(answer.arguments) ? answer.arguments : undefined;
}

/** A yes after an edit that was not taken may be meant for the edit, and not for the arguments that were shown. */
function triedToEdit({ exchange }: ApprovalRecord): boolean {
  return exchange.some(({ answered = '' }) => answered.includes('{'));
}

/** The follow-up then says that the reply seems to mean, say, "only three rows". A yes may be meant for that. */
function suggestsAnotherAnswer(entry: Entry): boolean {
  const suggested = entry.type === 'resolved' && isObject(entry.output) && entry.output.suggested;
  return isObject(suggested) && suggested.answer !== yes;
}

function whatWasSaid({ answer, answeredBy, exchange }: ApprovalRecord): string {
  const replies = exchange.flatMap(({ answered }) => answered ?? []);
  if (replies.length === 0) return 'nobody answered.';
  const who = describeParty(answeredBy);
  if (replies.length === 1 && replies[0] === '[declined]') return `${who} declined to answer.`;
  const words = replies.map((reply) => JSON.stringify(reply)).join(', and then ');
  // The record names only the last to reply, and after silence the one who was asked.
  if (exchange.length > 1) return `no plain yes came. The replies were ${words}.`;
  return answer === no && replies[0] === no ? `${who} denied it.` : `${who} replied ${words}.`;
}
