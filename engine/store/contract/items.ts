/** All that a listing has, read so many at a time. `read` is given the last item of the page before. */
export async function* itemsOf<Item>(
  limit: number,
  read: (last: Item | undefined, limit: number) => Promise<readonly Item[]>,
): AsyncGenerator<Item, undefined> {
  for (let last: Item | undefined; ;) {
    const page = await read(last, limit);
    yield* page;
    if (page.length < limit) return;
    last = page.at(-1);
  }
}
