import { execFileSync, spawnSync } from 'node:child_process';
import { chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createParley } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { launch } from '../support/command.ts';
import { need } from '../support/shared.ts';
import { program } from './order.ts';
import { ownPostgres } from './server.ts';

test('sslmode=require verifies the certificate, and a failure says how to go on', async (context) => {
  need(context, spawnSync('openssl', ['version']).status === 0, 'openssl');
  const server = await ownPostgres(context);
  const open = (parameters: string) => createParley({ store: `${server.url}?${parameters}` });
  await expect(open('sslmode=require')).rejects.toThrow('Turn TLS on in the server, or use sslmode=disable');

  const [{ data_directory: folder }] = await server.sql('SHOW data_directory');
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout server.key -out server.crt';
  const subject = '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', `${request} ${subject}`.split(' '), { cwd: folder, stdio: 'ignore' });
  const { uid, gid } = statSync(folder);
  chownSync(join(folder, 'server.key'), uid, gid);
  writeFileSync(join(folder, 'pg_hba.conf'), 'hostssl all all 127.0.0.1/32 scram-sha-256\n');
  await server.sql('ALTER SYSTEM SET ssl = on');
  await server.sql('SELECT pg_reload_conf()');
  await expect.poll(() => server.sql('SELECT').catch(String)).toContain('no encryption');

  await expect(open('')).rejects.toThrow('add sslmode=require');
  for (const mode of ['prefer', 'require', 'verify-ca', 'verify-full'])
    await expect(open(`sslmode=${mode}`)).rejects.toThrow(/self-signed.*sslrootcert=FILE.*sslmode=no-verify/);
  await expect(open('sslmode=require&sslrootcert=missing.crt')).rejects.toThrow(
    /missing.crt.*Check the files/,
  );

  const trusting = `sslmode=require&sslrootcert=${join(folder, 'server.crt')}`;
  for (const parameters of [trusting, 'sslmode=no-verify', 'sslmode=require&uselibpqcompat=true']) {
    const parley = await program(`${server.url}?${parameters}`);
    expect(await parley.start('Order')).toMatchObject({ status: 'waiting' });
  }
  // The driver warns once in a process, so this takes a new one.
  const listing = await launch(['runs', '--store', `${server.url}?${trusting}`]).ended;
  expect(listing).toEqual({ status: 0, stdout: expect.stringContaining('Order'), stderr: '' });
});
