import { execFile, execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';

const debian = '/usr/lib/postgresql';
const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];

/** The folder with the server's programs, if it is installed. */
export const postgresBin = [
  ...versions.map((version) => join(debian, version, 'bin')),
  ...(process.env.PATH ?? '').split(delimiter),
].find((folder) => existsSync(join(folder, 'initdb')));

export const password = 'correct-horse-battery';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL and PgBouncer refuse to run as root. */
export function account() {
  const id = (flag: string) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined;
}

export function databaseAt(url: string) {
  let stores = 0;

  async function sql(text: string, values?: unknown[]) {
    const client = new pg.Client(url).on('error', () => undefined);
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }

  /** The URL of a store that nothing has used yet, and its schema. */
  function newStore(parameters: Record<string, string> = {}) {
    const schema = `store_${++stores}`;
    return { store: `${url}?${new URLSearchParams({ schema, ...parameters })}`, schema };
  }
  return { url, port: Number(new URL(url).port), sql, newStore };
}

/** A server of its own, in a temporary folder, on a free loopback port. `remove` it when done. */
export async function startPostgres(settings: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'parley-postgres-'));
  const user = account();
  const options = { ...user, cwd: folder };
  const port = await freePort();
  const url = `postgres://parley:${password}@127.0.0.1:${port}/postgres`;
  let server: ChildProcess | undefined;
  const database = databaseAt(url);

  async function start() {
    const all = { listen_addresses: '127.0.0.1', port, unix_socket_directories: '', ...settings };
    const flags = Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
    const child = spawn(join(postgresBin!, 'postgres'), ['-D', 'data', ...flags], options);
    server = child;
    let log = '';
    child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
    while (!(await database.sql('SELECT').catch(() => undefined))) {
      if (child.exitCode !== null) throw new Error(`PostgreSQL did not start:\n${log}`);
      await sleep(50);
    }
  }

  /** Without a checkpoint, as in a crash: the next start recovers from the write-ahead log. */
  async function stop() {
    if (server?.kill('SIGQUIT')) await once(server, 'exit');
    server = undefined;
  }

  const abandon = () => {
    server?.kill('SIGQUIT');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  async function remove() {
    await stop();
    process.off('exit', abandon);
    abandon();
  }
  process.on('exit', abandon);

  try {
    if (user) chownSync(folder, user.uid, user.gid);
    writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
    const flags = '-D data -U parley --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync';
    await promisify(execFile)(join(postgresBin!, 'initdb'), flags.split(' '), options);
    await start();
  } catch (error) {
    await remove();
    throw error;
  }

  return { ...database, pid: () => server?.pid, start, stop, remove };
}
