// Writes the fixtures of today's format: npx jiti test/formats/write-fixtures.ts
// They stand for users' files, so it refuses to replace any. A new format needs a folder with a shop.bpmn.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundled } from '../../bundled.ts';
import { web } from '../../engine/channels/web/index.ts';
import { journalFormat } from '../../engine/journal/formats.ts';
import { Postings } from '../../engine/present/posting/postings.ts';
import { revoke } from '../../engine/present/revocation.ts';
import { createEngine } from '../../engine/runtime/create-engine.ts';
import { manualClock } from '../support/clock.ts';
import { postgresBin, startPostgres } from '../support/postgres.ts';
import {
  day,
  discussion,
  group,
  handlersWith,
  manager,
  noticeBoard,
  person,
  question,
  remembered,
} from './shop.ts';

const fixtures = fileURLToPath(new URL(`../fixtures/format-${journalFormat}/`, import.meta.url));
if (existsSync(join(fixtures, 'runs.db')))
  throw new Error(`format ${journalFormat} has its fixtures already.`);
const xml = readFileSync(join(fixtures, 'shop.bpmn'), 'utf8');
// Journals name their diagram's file, so it is loaded by a relative path.
const folder = mkdtempSync(join(tmpdir(), 'parley-'));
process.chdir(folder);

const clock = manualClock('2029-12-24T00:00:00Z');
const handlers = handlersWith(({ data, notify }) => {
  if (data.order === 'hangs') return new Promise(() => {});
  if (data.order === 'fails') throw new Error('the warehouse did not answer');
  notify('Reserved.');
  return { shelf: 7 };
});

function open(diagram: string) {
  writeFileSync('shop.bpmn', diagram);
  return createEngine(
    { diagrams: ['shop.bpmn'], store: 'runs.db', schedules: true, clock, handlers },
    bundled,
  );
}

const earlier = await open(xml.replaceAll('A_Pack', 'A_Wrap'));
const moved = [];
for (const key of ['migrated', 'moved by position'])
  moved.push((await earlier.parley.start('Order', { key, input: { order: key } })).id);
await earlier.parley.close();

const engine = await open(xml);
const { parley } = engine;
for (const [index, run] of moved.entries())
  await parley.migrate({ runs: [run], rename: { A_Wrap: 'A_Pack' }, byPosition: index === 1 });
clock.advance(8 * day);
await parley.tick();

async function start(process: string, key: string, input: object, options = {}) {
  clock.advance(60_000);
  return (await parley.start(process, { key, input, ...options })).id;
}
const order = (key: string, options = {}) => start('Order', key, { order: key }, options);
const pack = (run: string) => parley.complete(run, 'A_Pack', { output: { weight: 2 }, by: person('packer') });

const shipped = await order('shipped', { metadata: { note: 'naïve \0 \ud800' } });
await parley.complete(shipped, 'A_Pack', { by: { kind: 'agent' } }).catch(() => {});
await parley.update(shipped, { data: { shelf: 8 }, by: manager, reason: 'moved' });
await pack(shipped);
await parley.publish({ message: 'paid', correlationKey: 'shipped', key: 'payment-1' });
await parley.fork(shipped, { at: 'A_Pack' });
await pack(await order('unpaid'));
await pack(await order('never paid'));
await order('paid early');
await parley.publish({ message: 'paid', correlationKey: 'paid early', payload: { cents: 5 }, keep: 'P90D' });
await parley.send(await order('sent early'), { message: 'paid', correlationKey: 'sent early', keep: 'P90D' });
await parley.retry(await order('fails'), { by: manager });
await parley.cancel(await order('cancelled'), { by: manager, reason: 'out of stock' });
await parley.publish({ message: 'returned', correlationKey: 'shipped' });

const lines = Array.from({ length: 200 }, (_, index) => `Item ${index} costs ${(index * 37) % 101} cents.`);
const long = await start('Catalogue', 'long', { brief: 'Describe every item. '.repeat(3_200) });
await parley.complete(long, 'A_Draft', { output: { lines: lines.slice(0, 150) } });
await parley.complete(long, 'A_Extend', { output: { lines } });
await parley.complete(long, 'A_Review', { output: { isFine: true }, key: 'review-1', by: manager });

for (const key of ['remembered', 'withdrawn'])
  await parley.answer(await start(discussion, key, remembered(key)), 'tonight', { by: manager });
await parley.withdrawDecision((await parley.decisions()).decisions[0]!.id, {
  by: manager,
  reason: 'too late',
});
await parley.answer(await start(discussion, 'followed up', question('unclear')), 'hmm', { by: manager });

const askedOf = ['buyer', 'seller', 'auditor'].map(person);
const vote = await start(group, 'vote', { ...question('vote'), askedOf, needs: 2 });
await parley.answer(vote, 'now', { by: person('buyer') });
await parley.pass(vote, { to: person('deputy'), by: person('seller') });

const posted = await start(discussion, 'posted', { ...question('posted'), remindEvery: 'PT12H' });
clock.advance(day / 2);
await parley.tick();
await new Postings(engine, noticeBoard(posted).service).once();

const secret = () => 'a-secret-that-only-these-tests-use';
const site = { origin: 'http://127.0.0.1', secret, now: clock.now };
const [token, revoked] = [web.signInLink(site, manager), web.signInLink(site, manager)];
const link = web.questionLink(site, posted, (await parley.get(posted)).open[0]!);
await revoke(engine, revoked.id);

await order('hangs', { wait: false });
await parley.close();

const closed = await createEngine({ store: 'runs.db', clock }, bundled);
const server = await startPostgres();
try {
  const { runs } = await closed.parley.runs();
  const { decisions } = await closed.parley.decisions({ all: true });
  const shown = {
    runs,
    decisions,
    credentials: { token: token.token, revoked: revoked.token, link: link.token },
  };
  writeFileSync(join(fixtures, 'shown.json'), `${JSON.stringify(shown, null, 2)}\n`);
  await closed.copyRuns({ to: { folder: join(fixtures, 'folder') } });
  await closed.copyRuns({ to: server.url });
  const flags = ['--inserts', '--no-owner', '--schema=parley', server.url];
  const dump = execFileSync(join(postgresBin!, 'pg_dump'), flags, { encoding: 'utf8', maxBuffer: 2 ** 26 });
  // Without psql's own commands, so that any client can run it.
  writeFileSync(join(fixtures, 'postgres.sql'), dump.replace(/^(\\(un)?restrict .*|--.*)?\n/gm, ''));
  await closed.parley.close();
  copyFileSync('runs.db', join(fixtures, 'runs.db'));
} finally {
  await server.remove();
  rmSync(folder, { recursive: true });
}
