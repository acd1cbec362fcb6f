import type { NoticeHook } from 'parley-bpmn';

/** Answers for a question that names nobody. */
const onCall = { kind: 'person', id: 'on-call' } as const;

/** Posts each question, with its link, and each applied default to a chat's incoming webhook. */
export const onNotice: NoticeHook = async (notice, { link }) => {
  if (notice.type === 'note') return post(notice.id, { text: notice.text });
  const { prompt, askedOf } = notice.request;
  if (askedOf?.kind === 'agent') return;
  const by = askedOf?.id ? askedOf : onCall;
  await post(notice.id, { to: by.id, text: `${prompt}\n\nAnswer here: ${link({ by, expires: 'P2D' })}` });
};

/** A throw has the notice delivered again. Its id stays the same, so the receiver can drop a repeat. */
async function post(id: string, message: object): Promise<void> {
  const response = await fetch(process.env.CHAT_WEBHOOK!, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', 'Idempotency-Key': id },
    body: JSON.stringify(message),
    signal: AbortSignal.timeout(10_000),
  });
  if (!response.ok) throw new Error(`the chat answered ${response.status}`);
}
