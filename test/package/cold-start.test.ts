// What the built command loads, which is most of what a short command costs.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { oneTask } from '../cli/samples.ts';
import { launch } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

/** Has the debugger list every file that was compiled, however it was loaded. */
const lister = `
  const session = new (require('node:inspector').Session)();
  const urls = [];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
  session.post('Debugger.enable');
  process.on('exit', () => require('node:fs').writeFileSync('loaded.json', JSON.stringify(urls)));`;

async function loadedBy(...args: string[]) {
  const cwd = scratch({ 'lister.cjs': lister, 'a.bpmn': oneTask });
  const { status } = await launch(args, { cwd, env: { NODE_OPTIONS: '--require ./lister.cjs' } }).ended;
  const urls: string[] = JSON.parse(readFileSync(join(cwd, 'loaded.json'), 'utf8'));
  const files = urls.filter((url) => url.startsWith('file:'));
  const packages = files.flatMap((url) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(url)?.[1] ?? []);
  const bytes = files.reduce((sum, url) => sum + statSync(fileURLToPath(url)).size, 0);
  return { status, packages: [...new Set(packages)].sort(), bytes };
}

test.for(['--version', '--help'])('%s loads no engine', async (flag) => {
  const { bytes, ...rest } = await loadedBy(flag);
  expect(rest).toEqual({ status: 0, packages: ['commander'] });
  expect(bytes).toBeLessThan(200_000);
});

test("bpmn-engine is loaded for the user's diagram, and not for a question", async () => {
  const question = JSON.stringify({ question: 'Go?', askedOf: { kind: 'person' } });
  // Of ajv, only the few functions that a compiled validator calls.
  expect(await loadedBy('ask', question, '--replies', '[{ "text": "yes" }]')).toMatchObject({
    status: 0,
    packages: ['ajv', 'ajv-formats', 'commander'],
  });
  expect((await loadedBy('run', 'a.bpmn')).packages).toContain('bpmn-engine');
});
