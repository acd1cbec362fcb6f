import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { openSqliteStore } from '../../engine/store/sqlite/sqlite-store.ts';
import { scratch } from '../support/scratch.ts';
import { commitOf, entriesOf } from './commits.ts';
import { sql } from './sql.ts';

// Written from the manual, not by the store: a round trip would not notice if writer and reader changed together.
const body = String.raw`1352167989 [1,"2030-01-01T00:00:00.000Z",{"type":"shared","from":1,"size":61,"crc":1985788299,"parts":["{\"type\":\"notified\",\"request\":\"A:1\",\"text\":\"€ one, ",[1,43,7],"\"}"]},{"type":"shared","from":1,"size":57,"crc":2150871021,"parts":[[1,0,52],"two\"}"]}]`;

test.for([
  ['as text', `'${body}'`],
  ['deflated', `x'${deflateRawSync(body).toString('hex')}'`],
])('a commit of format 2 with shared entries is read %s', async ([, literal]) => {
  const file = join(scratch(), 'runs.db');
  const store = await openSqliteStore(file);
  onTestFinished(() => store.close());
  await store.commit(commitOf({ id: 'a' }, 1, 2));
  sql(file, `UPDATE commits SET body = ${literal}`);
  const note = { at: '2030-01-01T00:00:00.000Z', type: 'notified', request: 'A:1' };
  expect(await entriesOf(store, 'a', 0)).toEqual([
    { seq: 1, ...note, text: '€ one, € one' },
    { seq: 2, ...note, text: '€ one, two' },
  ]);
});
