// How the exchange keeps a reply as one text: its words, and then any data as a line of JSON.

import type { Reply } from '../../engine/index.ts';
import { tryParseJson } from '../../engine/values/json.ts';
import { hasWords } from './answers.ts';
import type { Exchange } from './data.ts';

const wordlessDecline = '[declined]';

export function replyText({ text, data, declined }: Reply): string {
  if (declined) return hasWords(text) ? text : wordlessDecline;
  if (data === undefined) return text ?? '';
  return text ? `${text}\n${JSON.stringify(data)}` : JSON.stringify(data);
}

/** The reverse, as far as the text shows it. Silence leaves none. */
export function replyOf(answered: string | undefined): Reply {
  if (answered === undefined) return { silent: true };
  if (answered === wordlessDecline) return { declined: true };
  const cut = answered.lastIndexOf('\n');
  const line = answered.slice(cut + 1);
  const data = tryParseJson(line);
  const isData = typeof data === 'object' && data !== null && JSON.stringify(data) === line && cut !== 0;
  if (!isData) return { text: answered };
  return cut < 0 ? { data } : { text: answered.slice(0, cut), data };
}

/** Whether something was sent: words or data. */
export function holdsReply({ answered }: Exchange[number]): boolean {
  return answered !== undefined && answered !== wordlessDecline;
}
