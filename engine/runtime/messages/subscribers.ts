import type { MessageStore, Subscriber } from '../../store/contract/messages.ts';

const largestPage = 500;

/** The runs that wait for a topic, longest first. Most messages need only the first, so pages start small. */
export async function* subscribersOf(
  messages: MessageStore,
  topic: string,
  until = Infinity,
): AsyncGenerator<string, undefined> {
  let after: Subscriber | undefined;
  for (let limit = 2; ; limit = Math.min(4 * limit, largestPage)) {
    const page = await messages.subscribers(topic, after, limit);
    for (const subscriber of page) {
      if (subscriber.since > until) return;
      if (subscriber.run !== after?.run) yield subscriber.run;
      after = subscriber;
    }
    if (page.length < limit) return;
  }
}
