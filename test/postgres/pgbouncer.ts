import { spawn } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { eventually } from '../durability/site.ts';
import { account, databaseAt, freePort } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { need } from '../support/shared.ts';

const program = ['/usr/sbin', ...(process.env.PATH ?? '').split(delimiter)]
  .map((folder) => join(folder, 'pgbouncer'))
  .find((file) => existsSync(file));

/** The same database behind a PgBouncer in transaction mode, which has three connections and takes them in turn. */
export async function throughPgBouncer(context: TestContext, direct: string) {
  need(context, program, 'PgBouncer');
  const url = new URL(direct);
  const port = await freePort();
  const cwd = scratch({
    'users.txt': `"${url.username}" "${url.password}"\n`,
    'pgbouncer.ini': `[databases]
${url.pathname.slice(1)} = host=127.0.0.1 port=${url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = 3
max_client_conn = 200
server_round_robin = 1
`,
  });
  chmodSync(cwd, 0o755);
  const child = spawn(program!, ['pgbouncer.ini'], { ...account(), cwd, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  url.port = String(port);
  const database = databaseAt(url.href);
  await eventually(() => database.sql('SELECT')).toHaveLength(1);
  return database;
}
