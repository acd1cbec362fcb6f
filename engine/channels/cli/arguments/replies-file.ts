import { messageOf, ParleyError } from '../../../values/errors.ts';
import { isList, isObject } from '../../../values/json.ts';
import { acceptParty, type Party } from '../../../values/party.ts';
import { checkReply, type Reply } from '../../../values/reply.ts';
import { didYouMean, show } from '../../../values/wording.ts';
import { warn } from '../output/terminal.ts';
import { jsonArgument, sourceName } from './json-argument.ts';

export interface ScriptedReply {
  /** Whether an object will do depends on the question that it goes to. */
  readonly reply: Reply;
  readonly by?: Party;
  readonly file: string;
  /** From 1. */
  readonly number: number;
}

export async function readReplies(given: string): Promise<readonly ScriptedReply[]> {
  const file = sourceName(given, '--replies');
  const refuse = (message: string): ParleyError =>
    new ParleyError('INVALID_INPUT', `${file}: ${message}`, { file });
  const list = await jsonArgument(given, '--replies');
  if (!isList(list)) throw refuse(`expected a list of replies, but found ${show(list)}.`);
  return list.map((item, index) => {
    const place = { file, number: index + 1 };
    if (item === null) return { reply: { silent: true }, ...place };
    if (typeof item === 'string') return { reply: { text: item }, ...place };
    if (!isObject(item))
      throw refuse(`reply ${place.number}: expected a string, null or an object, but found ${show(item)}.`);
    const { by, ...reply } = item;
    return {
      reply,
      by:
        by === undefined ? undefined : acceptParty(by, `${file}: reply ${place.number}: by`, 'INVALID_INPUT'),
      ...place,
    };
  });
}

const replyKeys = ['text', 'data', 'other', 'declined', 'silent', 'by'];

/**
 * Finds faults before anything has run. Where a handler may put a question with a schema of its own, any
 * object may be right, and a key that looks misspelt is only pointed out.
 */
export function checkReplies(replies: readonly ScriptedReply[], mayHaveSchemas: boolean): void {
  for (const { reply, file, number } of replies) {
    const strange = Object.keys(reply).filter((key) => !replyKeys.includes(key));
    const hint = strange.map((key) => didYouMean(key, replyKeys)).find(Boolean) ?? '';
    try {
      checkReply(reply);
    } catch (cause) {
      const message = `${file}: reply ${number}: ${messageOf(cause)}${hint}`;
      if (!mayHaveSchemas) throw new ParleyError('INVALID_INPUT', message, { file }, { cause });
      if (hint) warn(`${message} As it is, only a question with a schema of its own takes it.`);
    }
  }
}
