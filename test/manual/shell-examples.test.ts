// The guides' shell examples that need no other service, as a reader would paste them, and formats.md's tables.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test } from 'vitest';
import { usePostgres } from '../postgres/server.ts';
import { command, launch, paste, shell } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { need } from '../support/shared.ts';
import { root } from './page.ts';

const read = (page: string) => readFileSync(join(root, 'docs', `${page}.md`), 'utf8');

/** The first command of a guide that begins so, from a shell block or else from a code span. */
function example(guide: string, start: string) {
  const text = read(`guides/${guide}`).replace(/\\\n/g, '');
  const found = [...text.split('\n'), ...text.split('`')].find((line) => line.startsWith(start));
  expect(found, `${guide}.md has "${start}"`).toBeDefined();
  return found!.replace(/ +#.*/, '');
}

/** A folder with the package's examples. `RUN` stands for the last run that a command named. */
function reader(folder = '.', env: Record<string, string> = {}) {
  const top = scratch();
  cpSync(join(root, 'docs/examples'), join(top, 'docs/examples'), { recursive: true });
  const cwd = join(top, folder);
  let id = 'RUN';
  async function run(line: string, status = 0) {
    const { stdout, stderr, ...ended } = await paste(line.replace('RUN', id), { cwd, env });
    expect(ended.status, `${line}\n${stderr}`).toBe(status);
    id = /^Run (\S+)/m.exec(stdout + stderr)?.[1] ?? id;
    return stdout;
  }
  return {
    cwd,
    run,
    id: () => id,
    follow: (guide: string, start: string, status = 0) => run(example(guide, start), status),
  };
}

const waits = 3;

test('a question is started, found, drawn, carried through Git and pruned', async () => {
  const { cwd, run, follow, id } = reader();
  await follow('web', 'parley start', waits);
  expect(await follow('runs', 'parley runs --search')).toContain(id());
  expect(await follow('runs', 'parley runs --needs')).not.toContain(id());
  await follow('web', 'parley report');
  expect(readFileSync(join(cwd, 'report.html'), 'utf8')).toContain('When should I run the migration?');

  await follow('stores', 'parley copy .parley');
  const checkout = reader();
  cpSync(join(cwd, 'runs'), join(checkout.cwd, 'runs'), { recursive: true });
  await checkout.follow('stores', 'parley copy runs/');
  expect(await checkout.run(`parley answer ${id()} tonight`)).toContain('"answer": "tonight"');

  await follow('stores', 'parley prune');
  await run('parley status RUN', waits);
  await follow('stores', 'parley start', waits);
  expect(existsSync(join(cwd, 'runs.db'))).toBe(true);
});

test('the server takes the answer that curl sends, and says what came of it', async (context) => {
  need(context, spawnSync('curl', ['--version']).status === 0, 'curl');
  const env = { PARLEY_TOKEN: 't'.repeat(32) };
  const { cwd, follow, id } = reader('.', env);
  await follow('web', 'parley start', waits);
  expect(await follow('web', 'parley link RUN')).toContain('/answer#');
  expect(JSON.parse(await follow('mcp', 'parley link'))).toHaveProperty('token');

  const server = launch([...example('web', 'parley serve --by').split(' ').slice(1), '--port', '0'], {
    cwd,
    env,
  });
  await server.prints('Ctrl-C stops');
  const url = /http:\/\/127\.0\.0\.1:\d+/.exec(server.output.stderr + server.output.stdout)![0];
  const curl = example('web', 'curl').replace('http://127.0.0.1:7275', url).replace('RUN', id());
  expect(JSON.parse((await shell(curl, { env })).stdout)).toMatchObject({ end: 'End_Answered' });

  const path = example('web', 'GET /api').slice('GET '.length).replace('RUN', id());
  const standing = await fetch(url + path, { headers: { Authorization: `Bearer ${env.PARLEY_TOKEN}` } });
  expect(await standing.json()).toMatchObject({ sequel: { kind: 'settled' } });
});

test('an answer is remembered until it is withdrawn, and a question is passed on', async () => {
  const { run, follow } = reader();
  await follow('remembering', 'parley ask', waits);
  await run('parley answer RUN yes');
  expect(await follow('remembering', 'parley ask')).toContain('"recalled"');
  const [decision] = (await follow('remembering', 'parley decisions friday')).split(' ');
  await run(example('remembering', 'parley decisions --withdraw').replace('ID', decision!));
  await follow('remembering', 'parley ask', waits);
  expect(await follow('teams', 'parley pass', waits)).toContain('"deputy"');
});

test('an incident is found, mended and retried', async () => {
  const { run, follow, id } = reader('docs/examples/mending');
  await run('parley start refund.bpmn', waits);
  await run('parley complete RUN Approve', 1);
  expect(await follow('incidents', 'parley runs')).toContain(id());
  await follow('incidents', 'parley status', 1);
  await follow('mending', 'parley update RUN', 1);
  expect(await follow('mending', 'parley retry RUN')).toContain('"total": 50');
});

test('a stored run is forked', async () => {
  const { follow } = reader('docs/examples/testing');
  await follow('testing', 'parley start', waits);
  expect(await follow('testing', 'parley fork')).toContain('"text": "refuse"');
});

test.for([
  ['command-line', 'parley run docs', '.', '"rolloutWas": "assumed"'],
  ['replies', 'parley ask', '.', '"answer": "tonight"'],
  ['next-action', 'parley run', '.', 'NEXT_ACTION_READY'],
  ['next-action', 'parley watch docs', '.', 'NEXT_ACTION_READY'],
  [
    'decision-entry',
    'parley run decision-entry --input draft.json --replies',
    'docs/examples/decision-entry',
    '"who_paid"',
  ],
  ['decision-entry', 'parley entries', 'docs/examples/decision-entry', 'no faults'],
] as const)('%s.md: %s', async ([guide, start, folder, printed]) => {
  expect(await reader(folder).follow(guide, start)).toContain(printed);
});

/** The tables that formats.md gives a store. A row for only one kind begins with "In KIND". */
function tablesOf(kind: string) {
  const rows = [...read('reference/formats').matchAll(/^\| (`.*?) +\| (?:In (SQLite|PostgreSQL),)?/gm)];
  return rows
    .filter(([, , only = kind]) => only === kind)
    .flatMap(([, names]) => names!.replaceAll('`', '').split(', '))
    .toSorted();
}

test("formats.md lists SQLite's tables", async () => {
  const cwd = scratch();
  await command(['worker', '--once', '--store', 'runs.db'], { cwd });
  const database = new DatabaseSync(join(cwd, 'runs.db'), { readOnly: true });
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
  database.close();
  expect(tables.map(({ name }) => String(name)).toSorted()).toEqual(tablesOf('SQLite'));
});

describe('on PostgreSQL', () => {
  const server = usePostgres();

  test('a copied run carries on, in the tables that formats.md lists', async () => {
    const { run, follow } = reader('.', { PARLEY_STORE: server().url });
    await run(`${example('web', 'parley start')} --store .parley/runs.db`, waits);
    await follow('operating', 'parley copy');
    expect(await run('parley answer RUN tonight')).toContain('"answer": "tonight"');

    const ofPgBoss = /^(archive|job|j[0-9a-f]{56}|queue|schedule|subscription|version)$/;
    const tables = await server().sql("SELECT tablename FROM pg_tables WHERE schemaname = 'parley'");
    const own = tables.map(({ tablename }) => String(tablename)).filter((name) => !ofPgBoss.test(name));
    expect(own.toSorted()).toEqual(tablesOf('PostgreSQL'));
  });
});
