// Writes test/fixtures/format-1/postgres.sql from the SQLite fixture's runs:
// npm run build && npx jiti test/postgres/write-fixture.ts
// It holds Parley's own tables. pg-boss installs and migrates its tables itself.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { postgresBin, startPostgres } from '../support/postgres.ts';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const tables = [
  'runs',
  'buckets',
  'commits',
  'snapshots',
  'sources',
  'workers',
  'announcer',
  'parley_format',
];

const folder = mkdtempSync(join(tmpdir(), 'parley-'));
const server = await startPostgres();
try {
  const store = join(folder, 'runs.db');
  copyFileSync(here('../fixtures/format-1/runs.db'), store);
  execFileSync(process.execPath, [here('../../dist/cli.js'), 'copy', store, server.url]);
  const flags = ['--inserts', '--no-owner', ...tables.map((table) => `--table=parley.${table}`), server.url];
  const dump = execFileSync(join(postgresBin!, 'pg_dump'), flags, { encoding: 'utf8' });
  // Without psql's own commands, so that any client can run it.
  writeFileSync(
    here('../fixtures/format-1/postgres.sql'),
    dump.replace(/^(\\(un)?restrict .*|--.*)?\n/gm, ''),
  );
} finally {
  await server.remove();
  rmSync(folder, { recursive: true });
}
