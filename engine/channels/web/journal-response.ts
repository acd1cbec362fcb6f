import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';

/**
 * `{ entries }` as JSON, read from the store no faster than the client takes it. The first page is read at once,
 * while a failure can still have its status. A later one cuts the response short.
 */
export async function journalResponse(engine: Engine, run: string, after?: number): Promise<Response> {
  const parts = partsOf(engine.pages(run, after));
  // A journal only grows, so its length tells its versions apart. Without a tag, all of it would be read to make one.
  const headers = { 'Content-Type': 'application/json', ETag: `W/"${await engine.lastSeq(run)}"` };
  const first = await parts.next();
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(Buffer.from(first.value!)),
    async pull(controller) {
      const { done, value } = await parts.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
  return new Response(body, { headers });
}

async function* partsOf(pages: AsyncIterable<readonly Entry[]>): AsyncGenerator<string, undefined> {
  let before = '{"entries":[';
  for await (const page of pages) {
    yield before + JSON.stringify(page).slice(1, -1);
    before = ',';
  }
  yield ']}';
}
