import type { Entry } from '../../api/entry.ts';
import { isList } from '../../values/json.ts';

const charactersPerPart = 32_768;

/**
 * A body that is made no faster than the client takes it. The first part is made at once, while a failure can still
 * have its status. A later one cuts the response short. Without an `etag`, all of it would be read to make one.
 */
export async function streamed(
  parts: AsyncGenerator<string, undefined>,
  type: string,
  etag: string,
): Promise<Response> {
  const first = await parts.next();
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(Buffer.from(first.value!)),
    async pull(controller) {
      const { done, value } = await parts.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
  return new Response(body, { headers: { 'Content-Type': type, ETag: etag } });
}

/** An object's JSON in small parts. Whole, that of a run with thousands of requests would be in memory several times. */
export async function* jsonParts(value: object): AsyncGenerator<string, undefined> {
  let part = '{';
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  for (const [place, [name, field]] of fields.entries()) {
    part += `${place > 0 ? ',' : ''}${JSON.stringify(name)}:`;
    if (!isList(field)) {
      part += JSON.stringify(field);
      continue;
    }
    part += '[';
    for (const [index, item] of field.entries()) {
      part += `${index > 0 ? ',' : ''}${JSON.stringify(item)}`;
      if (part.length < charactersPerPart) continue;
      yield part;
      part = '';
    }
    part += ']';
  }
  yield `${part}}`;
}

/** The JSON of `{ entries }`, a page at a time. */
export async function* journalParts(
  pages: AsyncIterable<readonly Entry[]>,
): AsyncGenerator<string, undefined> {
  let before = '{"entries":[';
  for await (const page of pages) {
    yield before + JSON.stringify(page).slice(1, -1);
    before = ',';
  }
  yield ']}';
}
