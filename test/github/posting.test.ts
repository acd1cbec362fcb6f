import { join } from 'node:path';
import { wait } from 'parley-bpmn';
import { describe, expect, test } from 'vitest';
import { asRemote } from '../../engine/values/party.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { standInForGitHub } from '../support/github.ts';
import { scratch } from '../support/scratch.ts';
import { person, question, setUp, workerOn } from './setup.ts';

const hour = 3_600_000;

test('a question is posted, answered under the name that people gives, and then says what became of it', async () => {
  const { hub, ask, round, recordOf, parley } = await setUp();
  const run = await ask();
  await round();
  expect(hub.own()).toHaveLength(1);
  expect(hub.own()[0]!.body).toMatch(
    /for @Ana-GH\n[^]*2\\\. Tonight at 02:00[^]*When should I run the migration\?/,
  );
  hub.add('ana-gh', 'tonight please');
  await round();
  expect(await recordOf(run)).toMatchObject({ answer: 'tonight', answeredBy: person('ana') });
  expect(await parley.journal(run)).toContainEqual(
    expect.objectContaining({ by: person('ana'), remote: true }),
  );
  await round();
  expect(hub.own().map(({ body }) => body)).toEqual([
    expect.stringMatching(/Answered by ana .* Recorded as the answer/),
  ]);
});

test('it has its own progress: a hook neither takes its questions nor loses any', async () => {
  const { hub, ask, round, engine } = await setUp();
  const heard: string[] = [];
  const hear = () => engine.workOnce({ onNotice: ({ run }) => void heard.push(run) });
  const first = await ask();
  await hear();
  const second = await ask();
  await round();
  await hear();
  expect([heard, hub.own().length]).toEqual([[first, second], 2]);
});

test('workers that share a store post each question once, and take each reply once', async () => {
  const [hub, store] = [await standInForGitHub(), join(scratch(), 'runs.db')];
  const workers = [
    await workerOn(hub, { store }),
    await workerOn(hub, { store }),
    await workerOn(hub, { store }),
  ];
  const rounds = async () => {
    for (const _ of [1, 2]) await Promise.all(workers.map(({ round }) => round()));
  };
  const run = await workers[0]!.ask();
  await rounds();
  hub.add('ana-gh', 'hmm');
  await rounds();
  expect(await workers[1]!.repliesOf(run)).toEqual(['hmm']);
  expect(hub.own().map(({ body }) => /\*\*(\S+)/.exec(body)![1])).toEqual(['Question', 'Follow-up']);
});

test('a worker posts what it had left to another, if that one stops without having seen the answer', async () => {
  const [hub, store] = [await standInForGitHub(), join(scratch(), 'runs.db')];
  const [{ ask, round, parley }, other] = [await workerOn(hub, { store }), await workerOn(hub, { store })];
  const run = await ask();
  await round();
  const threads = other.engine.space<object>('github threads');
  const setHolder = async (holder?: string) => {
    for await (const [key] of threads.entries()) await threads.update(key, (now) => ({ ...now, holder }));
  };
  await setHolder(await other.engine.worker());
  await parley.answer(run, 'now', { by: person('ana') });
  await round();
  expect(hub.own()[0]!.body).not.toContain('Answered');
  await setHolder(undefined);
  await round();
  expect(hub.own()[0]!.body).toContain('Answered by ana');
});

test("a worker closes another's comment that it learns of only after it has seen the answer", async () => {
  const xml = definitions(process('P', nodes('startEvent', 's'), nodes('task', 'a b'), flows('s>a>b')));
  const handlers = { P: { a: () => wait({ prompt: 'Why?' }) } };
  const options = { store: join(scratch(), 'runs.db'), diagrams: [scratch({ 'p.bpmn': xml })], handlers };
  const { hub, parley, engine, round } = await setUp(options);
  const { id } = await parley.start('P');
  await round();
  await parley.answer(id, 'because', { by: person('ana') });
  const [other, threads] = [await workerOn(hub, options), engine.space<object>('github threads')];
  for await (const [key, thread] of threads.entries()) {
    // Between two sweeps, a worker does not read the threads that others have begun.
    await threads.update(key, () => undefined);
    await other.round();
    await threads.update(key, () => thread);
  }
  await other.round();
  expect(hub.own()[0]!.body).toContain('Answered by ana');
});

test.for([
  ['Answered by ana', (parley, run) => parley.answer(run, 'now', { by: person('ana') })],
  ['Declined by ana', (parley, run) => parley.answer(run, { declined: true }, { by: person('ana') })],
  ['This was withdrawn', (parley, run) => parley.cancel(run)],
] satisfies [string, (parley: Awaited<ReturnType<typeof setUp>>['parley'], run: string) => unknown][])(
  'closed elsewhere, it says "%s", and a late reply is told so once',
  async ([outcome, close]) => {
    const { hub, ask, round, parley } = await setUp();
    const run = await ask();
    await round();
    await close(parley, run);
    await round();
    hub.add('ana-gh', 'tonight');
    hub.add('ana-gh', 'On another matter: the tests pass.');
    await round();
    await round();
    const [asked, ...notes] = hub.own().map(({ body }) => body);
    expect(asked).toContain(outcome);
    expect(notes).toEqual([expect.stringMatching(`@ana-gh This came too late.*${outcome}`)]);
    expect(await parley.journal(run)).toContainEqual(
      expect.objectContaining({ type: 'refused', sent: { output: { text: 'tonight' } } }),
    );
  },
);

test('each reminder is posted once, and none for the time before the question was', async () => {
  const { hub, clock, ask, round } = await setUp();
  await ask({ remindEvery: 'PT1H' });
  const counts = [];
  for (const hours of [3, 0, 1, 0, 5]) {
    clock.advance(hours * hour);
    await round();
    counts.push(hub.own().filter(({ body }) => body.includes('@Ana-GH **Reminder')).length);
  }
  expect(counts).toEqual([0, 0, 1, 1, 2]);
});

test('a question that is passed on is put to the other person, who alone can answer it', async () => {
  const { hub, ask, round, parley, recordOf } = await setUp();
  const run = await ask();
  await round();
  await parley.pass(run, { to: person('ben'), by: person('ana'), reason: 'ask @all' });
  hub.add('ana-gh', 'now');
  await round();
  hub.add('ben-gh', 'tonight');
  await round();
  expect(await recordOf(run)).toMatchObject({ answer: 'tonight', answeredBy: person('ben') });
  expect(hub.own().map(({ body }) => body)).toEqual([
    expect.stringContaining('This was passed on to ben.'),
    expect.stringContaining('@ana-gh This was not taken'),
    expect.stringMatching(/for @ben-gh[^]*Answered by ben[^]*Reason: ask `@all`/),
  ]);
});

test('a vote from elsewhere is not shown until the group has decided, and then its comment says how', async () => {
  const { hub, round, parley } = await setUp();
  const input = { ...question, askedOf: [person('ana'), person('ben')], needs: 2 };
  const { id } = await parley.start('Process_GroupDecision', { input });
  await round();
  await parley.answer(id, 'now', { by: person('ana') });
  await round();
  expect((await hub.shows('@Ana-GH')).body).toMatch(/Answered by ana \(.*UTC\)\.\n/);
  hub.add('ben-gh', 'now');
  await round();
  expect(hub.own().map(({ body }) => body.includes('The group has decided on'))).toEqual([true, true]);
});

test('a question is still answered and closed after its step has been renamed', async () => {
  const folderWith = (task: string) =>
    scratch({
      'p.bpmn': definitions(
        process(
          'P',
          nodes('startEvent', 's'),
          nodes('task', task),
          nodes('endEvent', 'e'),
          flows(`s>${task}>e`),
        ),
      ),
    });
  const [store, ask] = [join(scratch(), 'runs.db'), () => wait({ prompt: 'Why?' })];
  const before = await setUp({ store, diagrams: [folderWith('a')], handlers: { P: { a: ask } } });
  const { hub } = before;
  const { id } = await before.parley.start('P');
  await before.round();
  const after = await workerOn(hub, { store, diagrams: [folderWith('b')], handlers: { P: { b: ask } } });
  expect(await after.parley.migrate({ rename: { a: 'b' } })).toMatchObject([{ outcome: 'migrated' }]);
  await after.round();
  hub.add('ana-gh', 'because');
  await after.round();
  expect(await after.repliesOf(id)).toEqual(['because']);
  expect(hub.own().map(({ body }) => body)).toEqual([expect.stringContaining('Answered by ana')]);
});

test('a question for an agent, or for somebody who has no account, is not posted', async () => {
  const { hub, ask, round, logged } = await setUp();
  await ask({ askedOf: { kind: 'agent' } });
  await ask({ askedOf: person('cy') });
  await round();
  expect([hub.own(), logged]).toEqual([[], [expect.stringContaining('no GitHub account for cy')]]);
});

async function askedByHandler(more: object) {
  const xml = definitions(
    process('P', nodes('startEvent', 's'), nodes('task', 'a'), nodes('endEvent', 'e'), flows('s>a>e')),
  );
  const all = await setUp({
    diagrams: [scratch({ 'p.bpmn': xml })],
    handlers: { P: { a: () => wait({ prompt: 'How large?', ...more }) } },
  });
  const { id } = await all.parley.start('P');
  await all.round();
  return { ...all, id };
}

test("a handler's own question shows its options and fields, and takes JSON", async () => {
  const schema = { type: 'object', properties: { size: { type: 'number' } }, required: ['size'] };
  const { hub, id, round, recordOf } = await askedByHandler({ schema });
  for (const text of ['large', '{"size": "xl"}', '```json\n{"size": 3}\n```']) hub.add('ben-gh', text);
  await round();
  expect(await recordOf(id)).toEqual({ size: 3 });
  expect(hub.own().map(({ body }) => body)).toEqual([
    expect.stringMatching(/Answered by ben[^]*"size"/),
    expect.stringContaining('its fields as a JSON object'),
    expect.stringContaining('was not taken as the answer'),
  ]);
});

test.for([
  ['{"size": 12345678901234567891}', 'would be rounded'],
  ['{"size": 1, "size": 2}', 'is there twice'],
])('%s is not recorded as something else', async ([text, why]) => {
  const { hub, id, round, repliesOf } = await askedByHandler({ schema: { type: 'object' } });
  hub.add('ben-gh', text!);
  await round();
  expect([await repliesOf(id), hub.own().at(-1)!.body]).toEqual([[], expect.stringContaining(why!)]);
});

test('an option beside a schema is picked whatever its spacing and apostrophe', async () => {
  const options = [{ id: 'open', label: "Don't know" }];
  const { hub, id, round, repliesOf } = await askedByHandler({ schema: { type: 'object' }, options });
  hub.add('ben-gh', 'don’t  know');
  await round();
  expect(await repliesOf(id)).toEqual(['open']);
});

describe('postTo', () => {
  test('puts a question and its follow-up in another place, where it is answered', async () => {
    const { hub, ask, round, recordOf } = await setUp();
    const run = await ask({ postTo: { github: 'Other/Repo#3' } });
    for (const text of ['hmm', 'tonight']) {
      await round();
      hub.add('ana-gh', 'now');
      hub.add('ana-gh', text, 'other/repo#3');
    }
    await round();
    expect(await recordOf(run)).toMatchObject({ answer: 'tonight' });
    expect(hub.own().map(({ place }) => place)).toEqual(['other/repo#3', 'other/repo#3']);
  });

  test("from a remote caller reaches only the worker's own repository", async () => {
    const { hub, ask, round, logged } = await setUp();
    const by = asRemote({ kind: 'agent', id: 'helper' } as const);
    for (const github of ['other/repo#3', 'acme/shop#9']) await ask({ postTo: { github } }, { by });
    await round();
    expect(hub.own().map(({ place }) => place)).toEqual(['acme/shop#9']);
    expect(logged).toEqual([expect.stringContaining('only at acme/shop')]);
  });

  test.for(['acme/shop', 'acme/..#1', 'acme/shop/../x#1'])('refuses %s', async (github) => {
    await expect((await setUp()).ask({ postTo: { github } })).rejects.toThrow('OWNER/REPO#N');
  });
});

test('a store that was copied goes on where it was, and forgets a thread a day after it is done', async () => {
  const { hub, clock, ask, round, engine } = await setUp();
  const [run, store] = [await ask(), join(scratch(), 'runs.db')];
  await round();
  await engine.copyRuns({ to: store });
  hub.add('ana-gh', 'now');
  const copy = await workerOn(hub, { store, clock });
  await copy.round();
  expect([await copy.repliesOf(run), hub.own().length]).toEqual([['now'], 1]);
  clock.advance(25 * hour);
  hub.calls.length = 0;
  await copy.round();
  expect(hub.calls).toEqual([]);
});
