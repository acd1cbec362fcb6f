import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sql, sqlValue } from '../store/sql.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { growingValueSuite } from './growing-values.ts';

const newFile = () => join(scratch(), 'runs.db');

growingValueSuite(() => {
  const store = newFile();
  const sum =
    'SELECT sum(octet_length(body)) FROM (SELECT body FROM commits UNION ALL SELECT body FROM snapshots)';
  return {
    store,
    bytes: async () => Number(sqlValue(store, sum)),
    lose: async (seq) =>
      sql(
        store,
        `DELETE FROM snapshots;
         DELETE FROM commits WHERE place = (SELECT min(place) FROM commits WHERE place >= (1 << 32) + ${seq})`,
      ),
  };
});

test('a waiting discussion adds less than 2,500 bytes to the file', async () => {
  const store = newFile();
  const input = {
    askedOf: { kind: 'person', id: 'release-manager' },
    question: 'When should the release go out?',
    context: 'The build is green, but the migration locks the orders table for about four minutes.',
    options: [{ id: 'tonight' }, { id: 'monday' }],
  };
  const sizeAfter = async (count: number) => {
    const parley = await parleyWith({ store });
    for (let n = 0; n < count; n++) await parley.start('Process_HumanAgentDiscussion', { input });
    await parley.close();
    return statSync(store).size;
  };
  const before = await sizeAfter(1);
  expect(((await sizeAfter(50)) - before) / 50).toBeLessThan(2_500);
});
