import { expect, test } from 'vitest';
import { pino } from 'pino';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();

test('a step that finishes while the server refuses writes is stored later, and does not run again', async () => {
  const { store, schema } = server().newStore();
  let calls = 0;
  // What a server that has become a standby says to a write.
  const a = async () => {
    calls++;
    await server().sql(`
      CREATE FUNCTION ${schema}.refuse() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE 'read-only' USING ERRCODE = '25006'; END $$;
      CREATE TRIGGER refuse BEFORE UPDATE ON ${schema}.runs EXECUTE FUNCTION ${schema}.refuse()`);
    return { done: true };
  };
  const xml = definitions(process('P', nodes('startEvent', 's'), nodes('task', 'a'), flows('s>a')));
  const parley = await parleyOn(xml, { store, handlers: { P: { a } }, logger: pino({ level: 'silent' }) });
  await expect(parley.start('P')).rejects.toMatchObject({ code: 'STORE_READ_ONLY' });

  await server().sql(`DROP TRIGGER refuse ON ${schema}.runs`);
  const output = async () => (await parley.runs()).runs[0]!.output;
  await expect.poll(output, { timeout: 60_000 }).toEqual({ done: true });
  expect(calls).toBe(1);
});
