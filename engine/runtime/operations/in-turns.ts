/** Does `work` for each item, so many at a time. If it fails, that is thrown once all that had begun have settled. */
export async function inTurns<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  atOnce: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  // One generator, so that each item goes to one of the turns, and a failure ends them all.
  const rest = (async function* () {
    yield* items;
  })();
  const takeTurns = async (): Promise<void> => {
    for await (const item of rest) await work(item);
  };
  const turns = await Promise.allSettled(Array.from({ length: atOnce }, takeTurns));
  for (const turn of turns) if (turn.status === 'rejected') throw turn.reason;
}
