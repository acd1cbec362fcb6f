import { join } from 'node:path';
import { pino } from 'pino';
import { createParley, wait, type Authorize, type ParleyOptions, type Party } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { signGrant } from '../../engine/values/credentials.ts';
import { command } from '../support/command.ts';
import { flows, parleyOn } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';
import { ask, caller, site } from '../web/site.ts';
import { agent, beginningWith, contract, outcomeOf, person, task, zeebe } from './drawing.ts';

const roles = { legal: ['ana', 'ben'], admin: ['root'], publisher: ['agent:shop'] };
const start = { input: { owner: 'cy', secret: 'price' }, by: person('sam') };

async function team(options: ParleyOptions & { xml?: string } = { roles }) {
  const served = await site({ xml: contract, ...options });
  const as = (by: Party, carried?: string[]) =>
    caller(served.address, signGrant(served.server.site.secret(), { by, roles: carried }));
  return { ...served, as };
}

const reads = ['', '/journal', '/story', '/request?id=A:1'];
const moves = {
  send: { message: 'm' },
  retry: {},
  update: { data: { n: 1 } },
  migrate: { dryRun: true },
  complete: { request: 'A' },
  cancel: {},
};

test.for([
  ['root', 'read send retry update migrate cancel'],
  ['sam', 'read send retry cancel'],
  ['ana', 'read send retry complete'],
  ['cy', ''],
])('over HTTP, %s may: %s', async ([id, expected]) => {
  const { parley, as } = await team();
  const [api, run] = [as(person(id!)), (await parley.start('P', start)).id];
  const sees = (await api('/runs')).body.runs.length === 1;
  for (const path of reads) expect((await api(`/runs/${run}${path}`)).status, path).toBe(sees ? 200 : 403);
  const allowed = sees ? ['read'] : [];
  for (const [move, body] of Object.entries(moves))
    if ((await api(`/runs/${run}/${move}`, body)).status !== 403) allowed.push(move);
  expect(allowed.join(' ')).toBe(expected);
});

test('a stranger learns nothing of a run, not even that there is one, and leaves no trace in it', async () => {
  const { parley, as } = await team();
  const { id } = await parley.start('P', { ...start, key: 'k' });
  const [api, journal] = [as(person('eve')), await parley.journal(id)];
  for (const path of reads) expect(await api(`/runs/${id}${path}`)).toEqual(await api(`/runs/none${path}`));
  for (const [move, body] of Object.entries({ ...moves, answer: { text: 'yes' } }))
    expect(await api(`/runs/${id}/${move}`, body)).toEqual(await api(`/runs/none/${move}`, body));
  const { id: question } = await ask(parley, { askedOf: person('ana') });
  await parley.answer(question, 'tonight');
  const refusals = [
    await api('/runs', { process: 'P', key: 'k', input: start.input }),
    await api('/runs', { process: 'P', key: 'k' }),
    await api('/runs', { process: 'P', decided: [question] }),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([403, 403, 403]);
  expect(JSON.stringify(refusals)).not.toContain(id);
  expect((await api('/runs?openTo=person:ana')).body).toEqual({ runs: [] });
  expect(JSON.stringify((await api('/inbox')).body)).not.toContain(id);
  expect(await parley.journal(id)).toEqual(journal);
});

test('whoever had a part still sees the run, and is told that they came second', async () => {
  const store = join(scratch(), 'runs.db');
  const first = await team({ roles, store });
  const { id } = await first.parley.start('P', start);
  await first.parley.complete(id, 'A', { by: person('ana') });
  await first.parley.complete(id, 'B', { by: person('cy') });
  const api = (await team({ roles, store })).as(person('ben'));
  expect((await api('/runs')).body.runs).toMatchObject([{ id, status: 'ended' }]);
  expect((await api('/runs?openTo=me')).body.runs).toEqual([]);
  expect((await api(`/runs/${id}/complete`, { request: 'A:1' })).body.error.code).toBe('ALREADY_ANSWERED');
});

test('a late answer to what was open to anybody is journalled, and gives no sight of the run', async () => {
  const { parley, as } = await team({
    roles,
    xml: beginningWith(task('A') + task('B', zeebe('assignee="cy"')) + flows('A>B')),
  });
  const [api, { id }] = [as(person('eve')), await parley.start('P')];
  await parley.complete(id, 'A', { by: person('ana'), key: 'k' });
  const codeOf = async (body: object) => (await api(`/runs/${id}/complete`, body)).body.error.code;
  expect(await codeOf({ request: 'A', output: { n: 1 } })).toBe('ALREADY_ANSWERED');
  for (const body of [{ request: 'B' }, { request: 'A', key: 'k' }])
    expect(await codeOf(body)).toBe('WRONG_ANSWERER');
  const refused = (await parley.journal(id)).filter(({ type }) => type === 'refused');
  expect(refused).toMatchObject([{ by: person('eve'), sent: { output: { n: 1 } } }]);
  expect([(await api(`/runs/${id}`)).status, (await api('/runs')).body.runs]).toEqual([403, []]);
});

test('a link to a question for anybody says that it has closed, once another has answered', async () => {
  const { parley, address, server } = await team();
  const { id, open } = await ask(parley, { askedOf: { kind: 'person' } });
  const grant = { by: person('eve'), expires: 2 ** 45, only: { run: id, request: open[0]!.id } };
  const api = caller(address, signGrant(server.site.secret(), grant));
  expect((await api('/link')).status).toBe(200);
  await parley.answer(id, 'tonight', { by: person('ana') });
  expect((await api('/link')).body.error.message).toContain('this question has closed');
});

test('roles that a credential carries count, and are not journalled', async () => {
  for (const options of [{ roles }, {}]) {
    const { parley, as } = await team(options);
    const { id } = await parley.start('P', start);
    expect((await as(person('eve'), ['sales'])(`/runs/${id}/complete`, { request: 'A' })).status).toBe(403);
    const api = as(person('eve'), ['Legal']);
    expect((await api('/runs?openTo=me&status=waiting')).body.runs).toMatchObject([{ id }]);
    expect((await api(`/runs/${id}/complete`, { request: 'A' })).status).toBe(200);
    const entry = (await parley.journal(id)).find((each) => each.type === 'resolved');
    expect(entry && 'by' in entry && entry.by).toStrictEqual(person('eve'));
  }
});

test("publishing takes a role, and starting that of the start event's lane", async () => {
  const lane = '<laneSet><lane id="L" name="Legal"><flowNodeRef>S</flowNodeRef></lane></laneSet>';
  const parley = await parleyOn(beginningWith(lane + task('A')), { roles });
  const callers = [person('ana'), agent('shop'), person('root')];
  const each = (call: (by: Party) => Promise<unknown>) =>
    Promise.all(callers.map((by) => outcomeOf(call(by))));
  expect(await each((by) => parley.start('P', { by }))).toEqual(['ok', 'FORBIDDEN', 'ok']);
  expect(await each((by) => parley.publish({ signal: 'go', by }))).toEqual(['FORBIDDEN', 'ok', 'ok']);
});

test('authorize is told who does what to which request, and cannot widen what roles allow', async () => {
  const asked: Parameters<Authorize>[0][] = [];
  const authorize: Authorize = async (attempt) => asked.push(attempt) > 0 && attempt.by.id !== 'ben';
  const parley = await parleyOn(contract, { roles, authorize });
  const { id } = await parley.start('P', { input: start.input });
  expect(await outcomeOf(parley.cancel(id, { by: person('ana') }))).toBe('FORBIDDEN');
  expect(await outcomeOf(parley.complete(id, 'A', { by: person('ben') }))).toBe('FORBIDDEN');
  expect(asked).toMatchObject([
    { by: person('ben'), roles: ['legal'], action: 'complete', run: { id }, request: { id: 'A:1' } },
  ]);
  expect((await parley.runs({ openTo: person('ben') })).runs).toEqual([]);
  expect(await outcomeOf(parley.complete(id, 'A', { by: person('ana') }))).toBe('ok');
});

test.for<[string, () => unknown]>([
  ['the directory is down', () => Promise.reject(new Error('the directory is down'))],
  ['is not a function', () => (undefined as unknown as () => void)()],
  ['expected true or false', () => 'yes'],
])('an authorize that fails allows nothing, and only the log says: %s', async ([cause, authorize]) => {
  let log = '';
  const logger = pino({}, { write: (line: string) => void (log += line) });
  const { parley, api } = await team({ authorize: authorize as Authorize, logger });
  const { id } = await parley.start('P', { input: start.input });
  const refusals = [await api(`/runs/${id}`), await api(`/runs/${id}/complete`, { request: 'A' })];
  expect(refusals.map(({ body }) => body.error.code)).toEqual(['FORBIDDEN', 'FORBIDDEN']);
  expect([JSON.stringify(refusals).includes(cause), log.includes(cause)]).toEqual([false, true]);
});

test('a run that authorize hides is not shown by moving it', async () => {
  const { parley, api } = await team({ authorize: ({ action }) => action !== 'read' });
  const { id } = await parley.start('P', start);
  for (const [move, body] of Object.entries({ ...moves, complete: { request: 'none' } }))
    expect((await api(`/runs/${id}/${move}`, body)).body.error.message, move).toContain('may not see');
});

test('pages are full however many runs authorize hides, and name none of those', async () => {
  const { parley, api } = await team({ authorize: ({ run }) => Number(run?.key) % 7 === 0 });
  for (let key = 0; key < 40; key++) await parley.start('P', { key: String(key) });
  const pages: number[][] = [];
  for (let after: string | undefined = ''; after !== undefined;) {
    const { body } = await api(`/runs?limit=3${after && `&after=${after}`}`);
    pages.push(body.runs.map(({ key }: { key: string }) => Number(key)));
    after = body.next;
    if (after) expect(after).toContain(body.runs.at(-1).id);
  }
  expect(pages.map(({ length }) => length)).toEqual([3, 3]);
  expect(new Set(pages.flat())).toEqual(new Set([0, 7, 14, 21, 28, 35]));
});

test("an agent's token cannot declare silence on a question that a person may answer", async () => {
  const handlers = { P: { A: () => wait({ prompt: 'Ship it?' }) } };
  const { parley, as } = await team({ xml: beginningWith(task('A')), handlers });
  const [api, { id }] = [as(agent('bot')), await parley.start('P')];
  for (const [move, body] of [
    ['answer', { silent: true }],
    ['complete', { request: 'A', output: { silent: true } }],
  ] as const)
    expect((await api(`/runs/${id}/${move}`, body)).body.error.message).toContain("a person's silence");
  expect((await api(`/runs/${id}/answer`, { text: 'yes' })).body.status).toBe('ended');
});

test("a module's roles hold for a command's --by", async () => {
  const cwd = scratch({ 'p.bpmn': contract, 'team.mjs': `export const roles = ${JSON.stringify(roles)};` });
  const parley = await parleyOn(contract, { store: join(cwd, 'runs.db') });
  const { id } = await parley.start('P', start);
  const run = (line: string) => command(`${line} --store runs.db --handlers team.mjs`.split(' '), { cwd });
  const [own, hidden, refused] = await Promise.all([
    run('runs --open-to person:ana --inbox'),
    run('runs --by person:eve'),
    run(`cancel ${id} --by person:ana`),
  ]);
  expect([own.stdout.includes(id), hidden.stdout.trim()]).toEqual([true, 'No runs.']);
  expect(refused.stderr).toContain('may not cancel that run');
}, 60_000);

test('an account leads to its one person, in any letter case', async () => {
  const { people } = await engineWith({ people: { ana: { github: 'Ana-K', email: 'ana@example.org' } } });
  expect(people.withAccount('github', '@ana-k')).toEqual(person('ana'));
  expect(people.withAccount('email', 'Ana@Example.org')).toEqual(person('ana'));
  expect([people.withAccount('slack', 'ana-k'), people.withAccount('github', 'ana-\u212a')]).toEqual([
    undefined,
    undefined,
  ]);
});

test.for<[object, string]>([
  [{ roles: { legal: 'ana' } }, 'roles.legal: expected a list'],
  [{ roles: new Map() }, 'roles: expected an object'],
  [{ authorize: true }, 'authorize: expected a function'],
  [{ people: { ana: { githb: 'a' } } }, 'github'],
  [{ people: { ana: { github: 'a' }, ben: { github: 'A' } } }, 'not also that of "ana"'],
])('%j is refused', async ([options, message]) => {
  await expect(createParley(options)).rejects.toThrow(message);
});
