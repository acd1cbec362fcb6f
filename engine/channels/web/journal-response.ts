import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import { streamed } from './streamed.ts';

/** `{ entries }` as JSON. A journal only grows, so its length tells its versions apart. */
export async function journalResponse(engine: Engine, run: string, after?: number): Promise<Response> {
  return streamed(partsOf(engine.pages(run, after)), 'application/json', await engine.lastSeq(run));
}

async function* partsOf(pages: AsyncIterable<readonly Entry[]>): AsyncGenerator<string, undefined> {
  let before = '{"entries":[';
  for await (const page of pages) {
    yield before + JSON.stringify(page).slice(1, -1);
    before = ',';
  }
  yield ']}';
}
