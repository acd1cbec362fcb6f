// Each of Parley's comments begins with an HTML comment, which GitHub does not show. Anybody can write one, so it is
// believed only in a comment by the token's own account.

import type { Message } from '../../present/posting/service.ts';

export interface Marker {
  readonly kind: string;
  readonly mark: string;
  /** The key of its thread. */
  readonly thread: string;
  /** The login of the person who is asked by name, in lower case. */
  readonly to: string | undefined;
  /** Until when it takes a reply, in milliseconds. 0 once it says what became of it. */
  readonly openUntil: number;
}

export function loginOf(account: string | undefined): string | undefined {
  return /^@?([\w-]+)$/.exec(account?.trim() ?? '')?.[1];
}

export function markerFor({ kind, mark, thread, account, outcome, request }: Message): string {
  const to = loginOf(account)?.toLowerCase() ?? '*';
  const until =
    outcome !== undefined || kind !== 'question' ? 0 : request.deadline ? Date.parse(request.deadline) : '*';
  return `<!-- parley ${kind} ${mark} in=${thread} to=${to} until=${until} -->`;
}

export function markerIn(body: string): Marker | undefined {
  const [, kind, mark, thread, to, until] =
    /^<!-- parley (\w+) ([\w-]+) in=([\w-]{1,200}) to=(\S+) until=(\*|\d+) -->/.exec(body) ?? [];
  if (kind === undefined) return undefined;
  return {
    kind,
    mark: mark!,
    thread: thread!,
    to: to === '*' ? undefined : to,
    openUntil: until === '*' ? Infinity : Number(until),
  };
}

/** What people call a question. */
export function tagOf(mark: string): string {
  return `Q-${mark.slice(0, 5).toUpperCase()}`;
}

export function tagsIn(text: string): string[] {
  return [...new Set(text.match(/\bQ-[\da-f]{5}\b/gi)?.map((tag) => tag.toUpperCase()))];
}
