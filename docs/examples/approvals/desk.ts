import { setTimeout as sleep } from 'node:timers/promises';
import { createParley, type Parley, type Reply } from 'parley-bpmn';
import { onTestFinished } from 'vitest';

export const askedOf = { kind: 'person', id: 'on-call' } as const;

/** A Parley at which each question gets the reply for its text, as it would from the inbox or the command. */
export async function parleyAnswering(replyTo: (prompt: string) => string | Reply): Promise<Parley> {
  const parley = await createParley();
  let isOpen = true;
  async function answerAll() {
    while (isOpen) {
      for (const { id, open } of (await parley.runs({ inbox: true })).runs)
        await parley.answer(id, replyTo(open[0]!.prompt!), { by: askedOf });
      await sleep(5);
    }
  }
  const answering = answerAll();
  onTestFinished(async () => {
    isOpen = false;
    await answering;
    await parley.close();
  });
  return parley;
}

/** Approves dropping the table "tmp", corrects "temp" to it, and objects to any other. */
export function careful(prompt: string): string | Reply {
  if (prompt.includes('"tmp"')) return 'yes, go ahead';
  if (prompt.includes('"temp"')) return { data: { arguments: { table: 'tmp' } } };
  return { text: 'Billing still reads that table', other: true };
}
