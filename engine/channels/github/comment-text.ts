import { taskOffer } from '../../present/offer.ts';
import { deadlineText, headingOf } from '../../present/posting/post-text.ts';
import type { Message } from '../../present/posting/service.ts';
import { requestText } from '../../present/request-text.ts';
import { clipped } from '../../values/wording.ts';
import { loginOf, markerFor, tagOf } from './marker.ts';
import { plainText } from './plain-text.ts';

/** GitHub refuses a longer comment. */
const longestComment = 65_536;
/** A question keeps this much room for what will be said of it, so that it is cut at the same place then. */
const longestRemark = 4_000;

export function commentText(message: Message): string {
  const { kind, mark, question, account, request, text = '', outcome } = message;
  const login = loginOf(account);
  const tag = `\`${tagOf(question)}\``;
  const parts = [markerFor(message)];
  if (kind !== 'question') {
    const about = kind === 'reminder' ? `**Reminder of ${tag}.** ` : '';
    return [...parts, `${login ? `@${login} ` : ''}${about}${fitted(text, longestRemark)}`].join('\n\n');
  }
  const { audience } = requestText(request);
  const whom = login ? `@${login}` : audience && plainText(clipped(audience, 100));
  parts.push(
    `**${headingOf(request)} \`${tagOf(mark)}\`**${whom ? ` for ${whom}` : ''}${outcome ? ' (closed)' : ''}`,
  );
  if (outcome !== undefined) parts.push(fitted(outcome, longestRemark), '---');
  parts.push(fitted(bodyOf(message), longestComment - longestRemark - 1_000));
  if (outcome === undefined) {
    const who = login
      ? 'Your next comment here is the reply'
      : 'The next comment here by somebody who may answer is the reply';
    parts.push(
      '---',
      `${who}, and editing it changes nothing. If several questions are open to you, begin with ${tag}.${deadlineText(request)}`,
    );
  }
  return parts.join('\n\n');
}

/** The discussion's prompt says it all. A handler's own may leave its options and fields to the channel. */
function bodyOf({ request }: Message): string {
  const { card, schema } = request;
  const prompt = requestText(request).lines.join('\n\n');
  if (card) return prompt;
  const picks = taskOffer(request).picks.map(({ id, label, details }) =>
    [`- ${label}${label === id ? '' : ` (${id})`}`, ...details.map(({ text }) => `  ${text}`)].join('\n'),
  );
  const fields = schema !== undefined && `Reply with a JSON object of this schema: ${JSON.stringify(schema)}`;
  return [prompt, picks.join('\n'), fields].filter(Boolean).join('\n\n');
}

/** What is too long loses its middle, since a question ends in its options and in what it asks. */
function fitted(text: string, room: number): string {
  let shown = text.length <= room ? plainText(text) : undefined;
  for (let kept = Math.min(text.length, room); shown === undefined || shown.length > room;) {
    kept = Math.floor(kept * 0.8);
    const [start, end] = [text.slice(0, kept >> 1), text.slice(text.length - (kept >> 1))];
    const gap = `**${text.length - start.length - end.length} characters are left out here, as GitHub takes no more. Parley's inbox has the whole text.**`;
    shown = [plainText(start.replace(/\p{Cs}$/u, '')), gap, plainText(end.replace(/^\p{Cs}/u, ''))].join(
      '\n\n',
    );
  }
  return shown;
}
