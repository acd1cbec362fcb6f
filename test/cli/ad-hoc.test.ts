import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { connectHere } from '../mcp/client.ts';
import { command } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

const example = fileURLToPath(new URL('../../docs/examples/research', import.meta.url));

test('the command lists the steps, takes several, and ends it with --none', async () => {
  const cwd = scratch();
  const parley = async (...args: string[]) => {
    const { status, stdout, stderr } = await command(args, { cwd });
    return { status, text: stdout + stderr };
  };
  const started = await parley('start', example);
  expect(started.text).toContain('- Search: Finds sources for the query.');
  expect(started.text).toContain('or finish with --none');
  const [, id] = /parley complete (\S+)/.exec(started.text)!;
  expect((await parley('complete', id!, 'Tools', '--choice', 'Search', '--none')).status).toBe(2);
  await parley('complete', id!, 'Tools', '--choice', 'Search', '--choice', 'Write');
  for (const step of ['A_Search', 'A_Write', 'A_Review']) await parley('complete', id!, step);
  expect((await parley('complete', id!, 'Tools', '--none')).status).toBe(0);
});

test('an agent is shown the steps over MCP, and ends it with an empty list', async () => {
  const agent = await connectHere({ diagrams: [example] });
  const { instance } = await agent.call('workflow_start', { process: 'Process_Research', subject: 'tides' });
  const complete = (node: string, outcome?: string[]) =>
    agent.call('workflow_complete', { instance, node, outcome });
  await complete('Tools', ['Search']);
  const [{ adHoc, branches }] = (await complete('A_Search')).open;
  expect([adHoc, branches[0]]).toEqual([
    true,
    { name: 'Search', target: 'A_Search', documentation: 'Finds sources for the query.', timesChosen: 1 },
  ]);
  expect(await complete('Tools', [])).toMatchObject({ end: 'End' });
});

test('types has the names and ids of the steps', async () => {
  const { stdout } = await command(['types', example]);
  expect(stdout).toContain(
    '"Tools"?: parley.Judge<Plain<Data>, "Search" | "A_Search" | "Write" | "A_Write">',
  );
});
