import { randomUUID } from 'node:crypto';
import { beforeEach, inject, onTestFinished, type TestContext } from 'vitest';
import { databaseAt, postgresBin, startPostgres } from '../support/postgres.ts';
import { need } from '../support/shared.ts';

/** Gives each test a new database on the server that all tests share. They skip without PostgreSQL. */
export function usePostgres() {
  let database: ReturnType<typeof databaseAt>;
  beforeEach(async (context) => {
    need(context, postgresBin, 'PostgreSQL');
    const { url, sql } = databaseAt(inject('postgres'));
    const name = `test_${randomUUID().slice(0, 8)}`;
    await sql(`CREATE DATABASE ${name}`);
    // Only to free the disk, and not waited for: any half-made connection to the server holds it up.
    onTestFinished(() => void sql(`DROP DATABASE ${name} WITH (FORCE)`).catch(() => undefined));
    database = databaseAt(new URL(name, url).href);
  });
  return () => database;
}

/** A whole server, for a test that stops it. */
export async function ownPostgres(context: TestContext) {
  need(context, postgresBin, 'PostgreSQL');
  // What is written survives a crash of the server all the same; only the machine's would lose it.
  const server = await startPostgres({ fsync: 'off' });
  onTestFinished(() => server.remove());
  return server;
}
