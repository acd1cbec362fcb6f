import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { packageFolder } from '../../engine/values/package-folder.ts';
import { scratch } from '../support/scratch.ts';

const program = `import { createParley } from 'parley-bpmn';
  createParley({ store: 'runs.db' })
    .then((parley) => parley.start('Process_HumanAgentDiscussion', { input: { question: 'Go?', askedOf: { kind: 'person' } } }))
    .then((run) => (console.log(run.status), process.exit()));`;

async function bundleAndRun(source: string, format: 'esm' | 'cjs', external: string[] = []) {
  const cwd = scratch({ 'app.mjs': source });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(packageFolder, join(cwd, 'node_modules/parley-bpmn'));
  const outfile = join(cwd, format === 'esm' ? 'out.mjs' : 'out.cjs');
  const options = { bundle: true, platform: 'node', logLevel: 'silent' } as const;
  await build({ ...options, entryPoints: [join(cwd, 'app.mjs')], format, external, outfile });
  return spawnSync(process.execPath, [outfile], { cwd, encoding: 'utf8' });
}

const advice = /^Error: parley-bpmn cannot be bundled.*--external:parley-bpmn/m;

test.for(['esm', 'cjs'] as const)(
  'bundled as %s, it says to mark it external, and then works',
  async (format) => {
    expect((await bundleAndRun(program, format)).stderr).toMatch(advice);
    expect(await bundleAndRun(program, format, ['parley-bpmn'])).toMatchObject({
      status: 0,
      stdout: 'waiting\n',
    });
  },
);

test.for(['agents', 'bpmn-engine', 'testing'])('parley-bpmn/%s says the same', async (entry) => {
  expect((await bundleAndRun(`export * from 'parley-bpmn/${entry}';`, 'esm')).stderr).toMatch(advice);
});
