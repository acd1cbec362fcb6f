import type { Entry } from '../../api/entry.ts';

/**
 * `{ entries }` as JSON, read from the store no faster than the client takes it. The first page is read at once,
 * while a failure can still have its status. A later one cuts the response short.
 */
export async function journalBody(
  pages: AsyncIterable<readonly Entry[]>,
): Promise<ReadableStream<Uint8Array>> {
  const parts = partsOf(pages);
  const first = await parts.next();
  return new ReadableStream({
    start: (controller) => controller.enqueue(Buffer.from(first.value!)),
    async pull(controller) {
      const { done, value } = await parts.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
}

async function* partsOf(pages: AsyncIterable<readonly Entry[]>): AsyncGenerator<string, undefined> {
  let before = '{"entries":[';
  for await (const page of pages) {
    yield before + JSON.stringify(page).slice(1, -1);
    before = ',';
  }
  yield ']}';
}
