import { optionsOf } from './answers.ts';
import type { DiscussionData, Exchange, Round, Shown } from './data.ts';
import { replyText } from './reply-text.ts';
import { subjectOf } from './subject.ts';

/** The data as the judge of `GW_WhatCameBack` sees it: the question now being asked, and the reply to it. */
export function shownOf(data: DiscussionData): Shown {
  const { precondition, question, options, open } = subjectOf(data);
  const shown = { question, options, stillOpen: open, reply: replyIn(data), exchange: exchangeOf(data) };
  // These describe an answer to the caller's question, and a precondition is answered in free text.
  const hidden = precondition && { open: undefined, candidates: undefined, schema: undefined };
  const candidates = data.open && { candidates: optionsOf(data).map(({ id }) => id) };
  // Once a list has been read back, that is the one which a yes confirms.
  const listed = data.readBack?.repositories && { knownRepositories: data.readBack.repositories };
  return Object.assign({}, data, shown, hidden ?? candidates, listed) as Shown;
}

function replyIn({ reply }: DiscussionData): Round['reply'] {
  if (reply) return reply;
  throw new Error('expected a reply, but found none. Lead the flow here through A_Answer.');
}

/** The exchange with the latest reply. */
export function exchangeOf(data: DiscussionData): Exchange {
  const reply = replyIn(data);
  const asked = data.prompt ?? subjectOf(data).question;
  const entry = reply.silent ? { asked, at: reply.at } : { asked, answered: replyText(reply), at: reply.at };
  return [...(data.exchange ?? []), entry];
}
