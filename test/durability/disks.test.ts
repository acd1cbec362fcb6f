import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { excuse, need } from '../support/shared.ts';
import { site, type Program } from './site.ts';

const works = ([command, ...args]: string[]) => spawnSync(command!, [...args, 'true']).status === 0;

/** Root may write whatever the permissions say, unless it gives up that power. */
const unprivileged = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : ['env'];

/** Starts runs until the store has no room, frees some, and expects every acknowledged run to be whole. */
async function fillAndRecover(user: Program, store: string, makeRoom: () => void) {
  const kept: string[] = [];
  const fill = async () => {
    for (let n = 0; n < 500; n++) {
      kept.push((await user.call('start', 'Release', { input: { text: 'x'.repeat(9_000) } })).id);
    }
  };
  const full = { code: 'STORE_FULL', message: expect.stringContaining(store), details: { file: store } };
  await expect(fill()).rejects.toMatchObject(full);
  expect(kept.length).toBeGreaterThan(0);
  await expect(user.call('answer', kept[0], 'no'.repeat(200_000))).rejects.toMatchObject(full);
  for (const id of kept) expect(await user.call('get', id)).toMatchObject({ status: 'waiting' });
  makeRoom();
  for (const id of kept) {
    expect(await user.call('answer', id, 'yes')).toMatchObject({ end: 'Shipped', output: { text: 'yes' } });
  }
  await user.call('tick');
  expect((await user.call('runs', { status: ['running', 'incident'] })).runs).toEqual([]);
}

test('a full disk refuses the call, and the same program carries on once there is room', async (context) => {
  const { store, program } = site();
  mkdirSync(dirname(store));
  const mount =
    'mount -t tmpfs -o size=4m store "$0" && head -c 3400000 /dev/zero > "$0/ballast" && exec "$@"';
  const under = ['unshare', '--map-root-user', '--mount', 'sh', '-c', mount, dirname(store)];
  // Many containers forbid a mount, so `.ci/run` lets this one skip, and says so. The next takes the same path.
  if (!works(under)) excuse(context, 'this machine forbids mounting a tmpfs');
  const user = program({ under, quiet: true });
  await fillAndRecover(user, store, () => rmSync(`/proc/${user.pid}/root${dirname(store)}/ballast`));
});

test('a limit on the size of files does the same', async (context) => {
  const under = ['prlimit', '--fsize=600000:unlimited'];
  need(context, works(under), 'prlimit');
  const { store, program } = site();
  const user = program({ under, quiet: true });
  await fillAndRecover(user, store, () => spawnSync('prlimit', [`--pid=${user.pid}`, '--fsize=unlimited']));
});

async function refusesReadOnly(context: TestContext, pathOf: (store: string) => string) {
  need(context, works(unprivileged), 'setpriv');
  const { store, program } = site();
  const owner = program();
  const { id } = await owner.call('start', 'Release');
  await owner.call('close');
  const before = readFileSync(store);
  chmodSync(pathOf(store), 0o555);
  await expect(program({ under: unprivileged }).call('answer', id, 'yes')).rejects.toMatchObject({
    code: 'STORE_READ_ONLY',
    message: expect.stringContaining(store),
  });
  chmodSync(pathOf(store), 0o755);
  expect(readdirSync(dirname(store))).toEqual(['runs.db']);
  expect(readFileSync(store).equals(before)).toBe(true);
}

test('a read-only file is refused and left as it is', (context) =>
  refusesReadOnly(context, (store) => store));

test('so is a read-only folder', (context) => refusesReadOnly(context, dirname));
