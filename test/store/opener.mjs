// Creates one store after another, each at a moment agreed with other programs that do the same.
import { join } from 'node:path';
import { once } from 'node:events';
import { createJiti } from 'jiti';

const { openSqliteStore } = await createJiti(import.meta.url).import(
  '../../engine/store/sqlite/sqlite-store.ts',
);
const [folder, count] = process.argv.slice(2);
process.send('ready');
const [first] = await once(process, 'message');
for (let n = 0; n < Number(count); n++) {
  while (Date.now() < first + n * 100);
  const store = await openSqliteStore(join(folder, String(n), 'runs.db'));
  await store.keepSources(new Map([[await store.registerWorker(), 'text']]));
  await store.close();
}
