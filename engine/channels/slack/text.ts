// Text on its way to Slack.

import type * as types from '@slack/web-api';

/** Slack reads no markup, mention or link in the text elements of rich text. */
export function literal(text: string, isBold = false): types.RichTextText {
  return { type: 'text', text, ...(isBold && { style: { bold: true } }) };
}

export function paragraph(...elements: types.RichTextElement[]): types.RichTextBlock {
  return { type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] };
}

/** Slack refuses an empty text, and one over its limit for that field. */
export function plain(text: string, longest: number): types.PlainTextElement {
  return { type: 'plain_text', text: shortened(text.trim() || '(empty)', longest), emoji: false };
}

export function shortened(text: string, longest: number): string {
  return text.length <= longest ? text : `${text.slice(0, longest - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** In order, and whole. They end at a line's end, or else at a space, where there is one in their second half. */
export function piecesOf(text: string, longest: number): string[] {
  const pieces: string[] = [];
  for (let at = 0; at < text.length; at += pieces.at(-1)!.length) {
    const rest = text.slice(at, at + longest);
    const end = ['\n', ' '].map((gap) => rest.lastIndexOf(gap)).find((index) => index > longest / 2);
    if (at + longest >= text.length) pieces.push(rest);
    else pieces.push(end === undefined ? rest.replace(/\p{Cs}$/u, '') : rest.slice(0, end + 1));
  }
  return pieces;
}

const entities = { '&': '&amp;', '<': '&lt;', '>': '&gt;' } as const;

/**
 * For a message's `text`, which notifications show. Slack has escapes only for `&`, `<` and `>`, and not every method
 * can turn its parsing off. So zero-width spaces break up what it would take for markup, a name or an address.
 */
export function fallbackText(text: string): string {
  return shortened(text, 600)
    .replace(/[*_~`]|[@#:.](?=\S)/g, '\u200b$&\u200b')
    .replace(/[&<>]/g, (sign) => entities[sign as keyof typeof entities]);
}
