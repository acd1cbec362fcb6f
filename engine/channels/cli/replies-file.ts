import { isList, isObject, ParleyError, show, type Party, type Reply } from '../../index.ts';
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
    return { reply, by: by as Party | undefined, ...place };
  });
}
