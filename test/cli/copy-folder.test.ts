import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { ParleyOptions } from 'parley-bpmn';
import { describe, expect, test, vi } from 'vitest';
import { id as discussion } from '../discussion/discuss.ts';
import { command } from '../support/command.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { chain, question } from './samples.ts';

// Mixed line endings, which no conversion could bring back.
const diagram = definitions(chain('main', 'a b c')).replace('\n', '\r\n');

/** A working folder with its own store, and `runs/` beside it. */
function checkout(files: Record<string, string> = {}) {
  const cwd = scratch({ '.gitignore': 'runs.db*\n', ...files });
  const at = (...parts: string[]) => join(cwd, ...parts);
  const identity = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.org',
    '-c',
    'commit.gpgsign=false',
  ];
  const git = (...args: string[]) => spawnSync('git', [...identity, ...args], { cwd, encoding: 'utf8' });
  const copy = (from: string, to: string) => command(['copy', from, to], { cwd });
  return {
    cwd,
    at,
    git,
    open: (options: ParleyOptions = {}) => parleyWith({ store: at('runs.db'), ...options }),
    save: () => copy('runs.db', 'runs/'),
    load: (store = 'runs.db') => copy('runs', store),
    text: (id: string) => readFileSync(at('runs', `${id}.jsonl`), 'utf8'),
    edit: (file: string, change: (text: string) => string | Buffer) =>
      writeFileSync(file, change(readFileSync(file, 'utf8'))),
    async commit() {
      expect((await copy('runs.db', 'runs/')).status).toBe(0);
      for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Runs']])
        expect(git(...args).status).toBe(0);
    },
  };
}

async function started() {
  const here = checkout({ 'main.bpmn': diagram });
  const parley = await here.open({ diagrams: [here.cwd] });
  const { id } = await parley.start('main', { key: 'train-8', input: { name: 'größe\r\n' } });
  await parley.complete(id, 'a');
  return { here, parley, id, journal: here.at('runs', `${id}.jsonl`) };
}

/** As Git for Windows checks it out. */
function cloneOf({ cwd }: { cwd: string }) {
  const there = checkout();
  rmSync(there.at('.gitignore'));
  execFileSync('git', ['clone', '-q', '-c', 'core.autocrlf=true', '-c', 'pull.rebase=false', cwd, there.cwd]);
  return there;
}

test('a run goes to a clone with CRLF, is carried on there, and comes back as added lines', async () => {
  const { here, parley, id } = await started();
  await here.commit();
  const there = cloneOf(here);
  expect(there.text(id)).toContain('}\r\n');
  expect(await there.load()).toMatchObject({ status: 0, stdout: 'Copied 1 run to runs.db.\n' });
  expect((await there.save()).stdout).toContain('It had 1 already');
  expect(there.git('status', '--porcelain').stdout).toBe('');

  const other = await there.open({ diagrams: [there.cwd] });
  expect((await other.start('main', { key: 'train-8', input: { name: 'größe\r\n' } })).id).toBe(id);
  await other.complete(id, 'b');
  await there.commit();
  expect(there.git('diff', '--numstat', 'HEAD^').stdout).toBe(`2\t0\truns/${id}.jsonl\n`);

  here.git('pull', there.cwd);
  await here.save();
  await here.load();
  expect(await parley.journal(id)).toEqual(await other.journal(id));
  expect((await parley.get(id)).open).toMatchObject([{ element: 'c' }]);
});

test('a run that moved on both sides is named and left, in the folder, the store and a merge', async () => {
  const { here, parley, id } = await started();
  await here.commit();
  const there = cloneOf(here);
  await there.load();
  const other = await there.open({ diagrams: [there.at('main.bpmn')] });
  await other.complete(id, 'b', { output: { side: 'there' } });
  const { id: second } = await other.start('main');
  await there.commit();
  await parley.complete(id, 'b', { output: { side: 'here' } });
  await here.commit();
  here.git('pull', '--no-rebase', there.cwd);

  const marked = await here.load();
  expect(marked).toMatchObject({ status: 1, stdout: expect.stringContaining('Copied 1 run') });
  expect(marked.stderr).toContain(
    `${id}.jsonl:5: expected a journal entry, but found a merge conflict's marker`,
  );
  expect((await parley.get(second)).status).toBe('waiting');

  here.git('checkout', '--theirs', `runs/${id}.jsonl`);
  const before = [here.text(id), await parley.journal(id)];
  for (const copy of [here.load, here.save])
    expect(await copy()).toMatchObject({ status: 1, stderr: expect.stringMatching(`${id}.*from entry 5`) });
  expect([here.text(id), await parley.journal(id)]).toEqual(before);

  rmSync(here.at('runs', `${id}.jsonl`));
  expect((await here.save()).status).toBe(0);
  expect(here.text(id)).toContain('"side":"here"');
});

test('a key that two checkouts started is named, either way', async () => {
  const [first, second] = [await started(), await started()];
  await first.here.save();
  const places = [second.here.at('runs.db'), first.here.at('runs')];
  for (const pair of [places, places.toReversed()])
    expect(await command(['copy', ...pair])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('train-8'),
    });
});

test('a notice is sent once, and marks that both sides moved merge', async () => {
  async function heard(place: ReturnType<typeof checkout>) {
    const [parley, stop, runs] = [await place.open(), new AbortController(), [] as string[]];
    const { id: last } = await parley.start(discussion, { input: question });
    const working = parley.work({ signal: stop.signal, onNotice: ({ run }) => void runs.push(run) });
    await vi.waitFor(() => expect(runs).toContain(last), { timeout: 30_000 });
    stop.abort();
    await working;
    return { runs, parley };
  }
  const here = checkout();
  const [id] = (await heard(here)).runs as [string];
  await here.commit();
  const there = cloneOf(here);
  await there.load();
  const { runs, parley } = await heard(there);
  expect(runs).not.toContain(id);

  await parley.answer(id, 'hm?');
  expect((await heard(there)).runs).toContain(id);
  await there.commit();
  await heard(here);
  await here.commit();
  expect(here.git('pull', '--no-rebase', '--no-edit', there.cwd).status).toBe(0);
  await here.load();
  expect((await heard(here)).runs).toHaveLength(1);
});

test('a step that a living worker has claimed is carried on in the other store', async () => {
  const here = checkout({ 'main.bpmn': diagram });
  const [keys, release] = [[] as string[], new AbortController()];
  const on = (store: string, work: () => Promise<unknown> | undefined) => {
    const a = async ({ idempotencyKey }: { idempotencyKey: string }) => {
      keys.push(idempotencyKey);
      await work();
    };
    return parleyWith({ store: here.at(store), diagrams: [here.cwd], handlers: { main: { a } } });
  };
  const first = await on(
    'runs.db',
    () => new Promise((done) => release.signal.addEventListener('abort', done)),
  );
  const starting = first.start('main');
  await vi.waitFor(() => expect(keys).toHaveLength(1), 30_000);
  await here.save();
  await here.load('other.db');
  const [moved] = await (await on('other.db', () => undefined)).tick();
  release.abort();
  expect(moved).toMatchObject({ id: (await starting).id, open: [{ element: 'b' }] });
  expect(keys).toEqual([keys[0], keys[0]]);
});

test('a run that was migrated by position takes its earlier diagram along', async () => {
  const { here, id } = await started();
  writeFileSync(here.at('main.bpmn'), definitions(chain('main', 'new b d')));
  await (await here.open({ diagrams: [here.cwd] })).migrate({ byPosition: true });
  await here.save();
  expect((await here.load('other.db')).status).toBe(0);
  const other = await parleyWith({ store: here.at('other.db') });
  expect((await other.complete(id, 'b')).open).toMatchObject([{ element: 'd' }]);
});

test('a run that began on Windows finds its decision table', async () => {
  const rule =
    '<businessRuleTask id="t"><extensionElements><h:decision ref="r.dmn#D"/></extensionElements></businessRuleTask>';
  const here = checkout({
    'p.bpmn': definitions(process('P', nodes('startEvent', 's'), nodes('task', 'a'), rule, flows('s>a>t'))),
    'r.dmn': `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="d" name="d" namespace="urn:d"><decision id="D" name="D"><literalExpression><text>6 * 7</text></literalExpression></decision></definitions>`,
  });
  const { id } = await (await here.open({ diagrams: [here.cwd] })).start('P');
  await here.save();
  here.edit(here.at('runs', `${id}.jsonl`), (text) => text.replaceAll(`${here.cwd}/`, 'C:\\\\flows\\\\'));
  expect((await here.load('other.db')).stderr).toBe('');
  const other = await parleyWith({ store: here.at('other.db') });
  expect(await other.complete(id, 'a')).toMatchObject({ status: 'ended', output: { t: 42 } });
});

describe('a folder that was edited', () => {
  async function saved() {
    const run = await started();
    await run.here.save();
    const source = run.here.at('runs/sources', readdirSync(run.here.at('runs/sources'))[0]!);
    return { ...run, ...run.here, source };
  }
  type Saved = Awaited<ReturnType<typeof saved>>;

  function linked(path: string) {
    const outside = join(scratch(), 'outside');
    renameSync(path, outside);
    symlinkSync(outside, path);
  }

  test.each(['utf8', 'utf16le'] as const)(
    'reads the same with a byte order mark, in %s',
    async (encoding) => {
      const { edit, journal, source, load, at, parley, id } = await saved();
      for (const file of [journal, source]) edit(file, (text) => Buffer.from(`\ufeff${text}`, encoding));
      await load('other.db');
      expect(await (await parleyWith({ store: at('other.db') })).journal(id)).toEqual(
        await parley.journal(id),
      );
    },
  );

  test.each<[string, (run: Saved) => void]>([
    ['does not match its hash', ({ edit, source }) => edit(source, (text) => text.replace('defs', 'mine'))],
    ['there is no such file', ({ source }) => rmSync(source)],
    ['SHA-256', ({ edit, journal }) => edit(journal, (text) => text.replace(/"hash":"/, '$&../sources/'))],
    [
      'as the file is named',
      ({ edit, journal }) => edit(journal, (text) => text.replace('"run":"', '$&../')),
    ],
    ["named by its run's id", ({ journal }) => renameSync(journal, journal.replace('.jsonl', ' (1).jsonl'))],
    ['last lines are missing', ({ edit, journal }) => edit(journal, (text) => text.replace(/.*\n$/, ''))],
    ['does not fit its diagram', ({ edit, journal }) => edit(journal, (text) => text.replace('b:1', 'c:1'))],
    ['redacted', ({ edit, journal }) => edit(journal, (text) => text.replace('{', '{"redacted":["name"],'))],
    ['jsonl: expected a file, but found a symbolic link', ({ journal }) => linked(journal)],
    ['json: expected a file, but found a symbolic link', ({ source }) => linked(source)],
    ['sources: expected a folder, but found a symbolic link', ({ at }) => linked(at('runs/sources'))],
  ])('is refused: %s', async (words, change) => {
    const run = await saved();
    change(run);
    const { status, stderr } = await run.load('other.db');
    expect(stderr).toContain(words);
    expect(status).not.toBe(0);
    expect((await (await parleyWith({ store: run.at('other.db') })).runs()).runs).toEqual([]);
  });

  test('gets a damaged source back from the store, and is not written through a link', async () => {
    const { source, save, load, journal, parley, id } = await saved();
    writeFileSync(source, '<<<<<<< HEAD');
    await save();
    expect((await load('other.db')).status).toBe(0);

    linked(journal);
    const before = readFileSync(journal, 'utf8');
    await parley.complete(id, 'b');
    expect((await save()).stderr).toContain('symbolic link');
    expect(readFileSync(journal, 'utf8')).toBe(before);
  });
});

test('a folder that is not there is named, and no store is made', async () => {
  const cwd = scratch();
  expect((await command(['copy', 'runs/', 'runs.db'], { cwd })).stderr).toContain('found no such folder');
  expect(existsSync(join(cwd, 'runs.db'))).toBe(false);
});
