import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { command, paste, shell } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

const inProject = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const manual = (page: string) => readFileSync(inProject(`docs/guides/${page}.md`), 'utf8');
const linesOf = (page: string) => [...manual(page).matchAll(/^parley .*/gm)].map(([line]) => line);

/** A user's copy of the example, with Parley and vitest installed. */
function project() {
  const cwd = scratch({ 'package.json': '{ "type": "module" }' });
  cpSync(inProject('docs/examples/testing'), cwd, { recursive: true });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(inProject(''), join(cwd, 'node_modules/parley-bpmn'));
  symlinkSync(inProject('node_modules/vitest'), join(cwd, 'node_modules/vitest'));
  const read = (file: string) => readFileSync(join(cwd, file), 'utf8');
  return {
    cwd,
    read,
    run: (line: string) => shell(line, { cwd, env: { NO_COLOR: '1' } }),
    edit: (file: string, from: string, to: string) =>
      writeFileSync(join(cwd, file), read(file).replaceAll(from, to)),
  };
}

test('docs/guides/testing.md leads from an exchange to a failing, then passing, vitest test', async () => {
  const { run, edit, read } = project();
  const [record, update, coverage] = linesOf('testing') as [string, string, string];
  const vitest = () => run('node node_modules/vitest/vitest.mjs run 2>&1');
  expect(await run(`rm recordings/*; ${record} --replies '["approve"]'`)).toMatchObject({ status: 0 });
  expect(read('recordings/approved.jsonl')).not.toContain('@example.org');

  edit('handlers.ts', 'Shall I refund it?', 'Refund it?');
  const diff = /```text\n([^`]+)```/.exec(manual('testing'))![1]!.trim();
  expect(await vitest()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(diff.replace('\n', '\n  ')),
  });
  expect((await run(update.replace('--update', ''))).stdout).toContain(
    'found:    the same step, with other content.',
  );
  expect(await run(update)).toMatchObject({ status: 0, stdout: expect.stringContaining('1 updated') });
  expect(await vitest()).toMatchObject({ status: 0 });

  expect(await run(coverage)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Coverage: 77.7%'),
  });
  expect(await run(coverage.replace('50', '80'))).toMatchObject({ status: 1 });
});

test('the command that explore prints reproduces the finding, without the handlers that it left out', async () => {
  const { run, edit } = project();
  const [, explore] = linesOf('explore') as [string, string];
  edit('handlers.ts', "data.text === 'approve' ? 'yes'", "data.text !== 'refuse' ? 'yes'");
  edit('handlers.ts', '    A_Ask: {', '    End_Refunded: () => process.exit(9),\n    A_Ask: {');
  const { status, stdout } = await run(explore);
  expect([status, stdout]).toEqual([
    1,
    expect.stringContaining('"only an approval is refunded" does not hold'),
  ]);
  const reproduced = await run(/parley run .*/.exec(stdout)![0]);
  expect([reproduced.status, JSON.parse(reproduced.stdout)]).toEqual([0, { text: 'something else' }]);
});

test('each finding in a broken discussion is reproduced by parley run --moves', async () => {
  const broken = readFileSync(inProject('processes/discussion.bpmn'), 'utf8').replace(
    /(name="declined" sourceRef="GW_WhatCameBack" targetRef=)"\w+"/,
    '$1"A_ApplyDefault"',
  );
  const cwd = scratch({ 'broken.bpmn': broken });
  const { findings } = JSON.parse((await command(['explore', 'broken.bpmn', '--json'], { cwd })).stdout);
  expect(new Set(findings.map(({ kind }) => kind))).toEqual(new Set(['invariant', 'incident']));
  for (const { kind, file } of findings) {
    const { stdout, stderr } = await command(['run', 'broken.bpmn', '--moves', file], { cwd });
    if (kind === 'incident') expect(stderr).toContain('expected a default to apply');
    else
      expect(JSON.parse(stdout)).toMatchObject({
        determinedBy: 'assumed',
        exchange: [{ answered: '[declined]' }],
      });
  }
});

test('a journal is forked, and the fork is migrated', async () => {
  const { cwd, edit } = project();
  const run = (line: string) => paste(line, { cwd });
  await run(`parley run refund.bpmn --handlers handlers.ts --journal run.jsonl --replies '["approve"]'`);
  expect((await run('parley fork run.jsonl A_Ask --reply refuse --handlers handlers.ts')).stderr).toContain(
    'ended at End_Refused',
  );
  expect(await run('parley fork run.jsonl A_Ask')).toMatchObject({ status: 3 });
  edit('refund.bpmn', 'A_Ask', 'A_Approve');
  expect(await run('parley migrate --diagrams refund.bpmn')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Migrated 0 runs, 1 left.'),
  });
  expect(await run('parley migrate --diagrams refund.bpmn --rename A_Ask=A_Approve')).toMatchObject({
    status: 0,
    stdout: 'Migrated 1 run.\n',
  });
  expect(await run('parley replay run.jsonl')).toMatchObject({ status: 1 });
  expect(await run('parley replay run.jsonl input.json')).toMatchObject({ status: 2 });
});
