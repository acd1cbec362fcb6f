// Creates one store after another, each at a moment agreed with other programs that do the same.
import { join } from 'node:path';
import { openSqliteStore } from '../../dist/engine/store/sqlite/sqlite-store.js';

const [folder, first, count] = process.argv.slice(2);
for (let n = 0; n < Number(count); n++) {
  while (Date.now() < Number(first) + n * 100);
  const store = await openSqliteStore(join(folder, String(n), 'runs.db'));
  await store.keepSources(new Map([[await store.enlist(), 'text']]));
  await store.close();
}
