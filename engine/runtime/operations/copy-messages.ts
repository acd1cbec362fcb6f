import type { Store } from '../../store/contract/store.ts';

const pageLength = 500;

/** Copies published messages, with their keys. It can be repeated. */
export async function copyMessages(from: Store, to: Store): Promise<void> {
  for (let after = 0; ;) {
    const page = await from.messages.list(after, pageLength);
    if (page.length === 0) break;
    // One at a time, since the order in which they are added is the one in which they are delivered.
    for (const { id } of page) {
      const message = await from.messages.get(id);
      const there = message && (await to.messages.add(message));
      if (there && there.state !== 'done' && message.state === 'done')
        await to.messages.finish(there.id, there.state, message.body);
    }
    after = page.at(-1)!.place;
  }
}
