import { appendFile } from 'node:fs/promises';
import type { NoticeHook } from 'parley-bpmn';

export const notices = ['closed'] as const;

export const onNotice: NoticeHook<'closed'> = async ({ id, how, request, metadata }) => {
  const op = request.extensions?.find(({ name }) => name === 'bean')?.attributes.op;
  if (how !== 'answered' || op === undefined) return;
  await appendFile('beans.jsonl', `${JSON.stringify({ id, op, ...metadata })}\n`);
};
