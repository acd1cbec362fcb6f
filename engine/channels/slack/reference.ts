import type { SlackMessage } from './conversations.ts';

/** How a message, a button or a modal names its post. The store has the run and the request under these. */
export interface Reference {
  readonly thread: string;
  readonly mark: string;
  /** Of a message, the number of its part. Of a button or a modal, an option's index or what else it does. */
  readonly what: string;
}

export const referenceText = ({ thread, mark, what }: Reference): string =>
  `parley ${thread} ${mark} ${what}`;

export function referenceIn(text: string | undefined): Reference | undefined {
  const [, thread, mark, what] = /^parley ([!-~]{1,200}) ([\w-]+) (\w+)$/.exec(text ?? '') ?? [];
  return thread === undefined ? undefined : { thread, mark: mark!, what: what! };
}

/** It is the id of a message's first block, which nobody sees, and which people cannot set. */
export const referenceOf = ({ blocks }: SlackMessage): Reference | undefined =>
  referenceIn(blocks?.[0]?.block_id);
