import { afterAll, beforeEach } from 'vitest';
import { postgresBin, startPostgres, type Postgres } from '../support/postgres.ts';
import { need } from '../support/shared.ts';

/** One server for the tests of a file, which are skipped where PostgreSQL is not installed. */
export function usePostgres() {
  let server: Postgres | undefined;
  beforeEach(async (context) => {
    need(context, postgresBin, 'PostgreSQL');
    // What is written survives a crash of the server all the same; only the machine's would lose it.
    server ??= await startPostgres({ fsync: 'off' });
  });
  afterAll(() => server?.remove());
  return () => server!;
}
