import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { bin, command, shell } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { root } from './page.ts';

/** A page's code blocks, each with the paragraph before it. */
const blocksOf = (page: string) =>
  [
    ...readFileSync(join(root, page), 'utf8').matchAll(
      /(.*)\n\n(?:<!--.*-->\n\n)?```(\w+)\n([^`]*(?:`[^`]+)*)```/g,
    ),
  ].map(([, lead, language, text]) => ({ lead: lead!, language: language!, text: text! }));

/** The page shortens what is printed with "…". */
function expectToShow(printed: string, shown: string, separator: RegExp) {
  let rest = printed;
  for (const part of shown.split(separator).map((each) => each.trim())) {
    expect(rest).toContain(part);
    rest = rest.slice(rest.indexOf(part) + part.length);
  }
}

test("the README's exchange and record are what its command gives", async () => {
  const [commands, exchange, record] = blocksOf('README.md');
  const question = /parley ask (\S+)/.exec(commands!.text)![1]!;
  const replies = /--replies ([^`]+)/.exec(exchange!.lead)![1]!;
  const { stdout, stderr } = await command(['ask', join(root, question), '--replies', join(root, replies)]);
  expectToShow(stderr, exchange!.text, /…|\n/);
  expect(JSON.parse(stdout)).toEqual({ ...JSON.parse(record!.text), exchange: expect.any(Array) });
});

test('the tutorial leads from an empty folder to a test that passes, and then fails', async () => {
  const cwd = scratch();
  const run = (line: string) =>
    shell(`exec 2>&1; ${line}`, { cwd, env: { NO_COLOR: '1', npm_config_offline: 'true' } });
  // Installing the tarball is tested in test/package; links stand in for it here.
  function install() {
    const links = {
      'parley-bpmn': root,
      vitest: join(root, 'node_modules/vitest'),
      '.bin/parley': bin,
      '.bin/vitest': join(root, 'node_modules/vitest/vitest.mjs'),
    };
    for (const [name, target] of Object.entries(links)) {
      mkdirSync(dirname(join(cwd, 'node_modules', name)), { recursive: true });
      symlinkSync(target, join(cwd, 'node_modules', name));
    }
  }

  const statuses = [];
  let [id, printed] = ['RUN', ''];
  for (const { lead, language, text } of blocksOf('docs/tutorial.md')) {
    if (language === 'text') expectToShow(printed, text.replace('RUN', id), /…/);
    else if (language !== 'sh') writeFileSync(join(cwd, /ave this as `(.+?)`/.exec(lead)![1]!), text);
    else {
      const { status, stdout } = await run(text.replace(/npm install .*/, '').replace('RUN', id));
      if (text.includes('npm install')) install();
      statuses.push(status);
      printed = stdout;
      id = /^Run (\S+)/.exec(stdout)?.[1] ?? id;
      if (text.includes('parley runs')) expect(stdout).toContain(id);
    }
  }
  // 3 is a run that waits, and 2 the answer that is refused.
  expect(statuses).toEqual([0, 0, 3, 0, 2, 0, 0, 0]);

  const diagram = join(cwd, 'deploy.bpmn');
  writeFileSync(diagram, readFileSync(diagram, 'utf8').replace('"ship"', '"hold"'));
  expect(await run('npx vitest run')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Approved'),
  });
});
