import { expect, test } from 'vitest';
import { damagedRunSuite, expectContained, storeWith } from '../durability/damaged-runs.ts';
import { growingValueSuite } from '../durability/growing-values.ts';
import { largeRunSuite } from '../durability/large-runs.ts';
import { parleyWith } from '../support/diagram.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();

largeRunSuite(() => server().newStore().store);
damagedRunSuite(() => server().newStore().store);
growingValueSuite(() => {
  const { store, schema } = server().newStore();
  const sum = `SELECT sum(octet_length(entries)) FROM (
    SELECT entries FROM ${schema}.commits UNION ALL SELECT state FROM ${schema}.snapshots) AS kept`;
  return {
    store,
    bytes: async () => Number((await server().sql(sum))[0].sum),
    async lose(seq) {
      await server().sql(`DELETE FROM ${schema}.snapshots`);
      const first = `SELECT min(seq) FROM ${schema}.commits WHERE seq >= $1`;
      await server().sql(`DELETE FROM ${schema}.commits WHERE seq = (${first})`, [seq]);
    },
  };
});

test.for([
  ['a commit that is no JSON', `UPDATE commits SET entries = left(entries, 50) WHERE run = 'damaged'`],
  ['its first commit gone', `DELETE FROM commits WHERE run = 'damaged' AND seq = 2`],
  ['its last commit gone', `DELETE FROM commits WHERE run = 'damaged' AND seq > 2`],
])('so can one with %s', async ([, spoil]) => {
  const { store, schema } = server().newStore();
  const setup = await storeWith(store);
  await server().sql(spoil!.replace('commits', `${schema}.commits`));
  await expectContained(setup, 'STORE_DAMAGED');
});

test('a kept diagram that was changed is noticed, and its runs can be cancelled', async () => {
  const { store, schema } = server().newStore();
  const { sound } = await storeWith(store);
  await server().sql(`UPDATE ${schema}.sources SET body = replace(body, 'PT1H', 'PT2H')`);
  const parley = await parleyWith({ store });
  await expect(parley.get(sound.id)).rejects.toMatchObject({ code: 'STORE_DAMAGED' });
  expect(await parley.cancel(sound.id)).toMatchObject({ status: 'cancelled', startedAt: sound.startedAt });
});
