import { itemsOf } from '../../store/contract/items.ts';
import type { Store } from '../../store/contract/store.ts';

/** Copies published messages, with their keys. It can be repeated. */
export async function copyMessages(from: Store, to: Store): Promise<void> {
  const listed = itemsOf<{ id: string; place: number }>(500, (last, limit) =>
    from.messages.list(last?.place ?? 0, limit),
  );
  // One at a time, since the order in which they are added is the one in which they are delivered.
  for await (const { id } of listed) {
    const message = await from.messages.get(id);
    const there = message && (await to.messages.add(message));
    if (there && there.state !== 'done' && message.state === 'done')
      await to.messages.finish(there.id, there.state, message.body);
  }
}
