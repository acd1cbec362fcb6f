import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { command } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { needShared, shared } from '../support/shared.ts';
import { connect, nodesOf } from './client.ts';

/** What the agent does at each step: a branch's name, or facts. */
const script: Record<string, string | object> = {
  A_ListHarnesses: { candidates: ['bootstrap', 'cat-harness'] },
  A_ListLocations: { open: ['harness', 'repositories'], askedOf: { kind: 'person' } },
  G_Settled: 'yes',
  GW_HarnessChosen: 'ONE',
  GW_AlreadyInitialized: 'not yet',
  GW_InstructionsFound: 'yes',
  GW_Complete: 'yes',
  GW_NextStep: 'no, all checked',
  GW_AllDone: 'yes',
};

async function workUntilNothingIsLeft({ call }: Awaited<ReturnType<typeof connect>>, from: any) {
  let state = from;
  while (state.open.length > 0 && state.open[0].prompt === undefined) {
    const [{ node, lane }] = state.open;
    const move = typeof script[node] === 'string' ? { outcome: script[node] } : { facts: script[node] };
    state = await call('workflow_complete', { instance: state.instance, node, actor: lane, ...move });
  }
  return state;
}

test('an agent runs the upstream harness and a browser answers, across restarts of both servers', async (context) => {
  needShared(context);
  const cwd = scratch({ 'README.md': 'A checkout.' });
  const setup = { cwd, args: ['--diagrams', shared('upstream/bootstrap')] };
  const store = ['--store', 'runs.db'];
  const pair = { process: 'Process_InitializeHarness', subject: 'repos/app' };

  const [agent, site] = await Promise.all([connect(setup), serve(store, { cwd })]);
  const asked = await workUntilNothingIsLeft(agent, await agent.call('workflow_start', pair));
  expect(asked).toMatchObject({
    status: 'waiting',
    open: [{ node: 'A_Answer', askedOf: { kind: 'person' } }],
  });
  const link = await command(['link', '--by', 'person:owner', '--store', 'runs.db', '--url', site.origin], {
    cwd,
  });
  await (await openPage(context, link.stdout.trim())).getByLabel('cat-harness').waitFor();

  process.kill(agent.transport.pid!, 'SIGKILL');
  site.child.kill('SIGKILL');
  const [resumed, { origin }] = await Promise.all([
    connect({ ...setup, revision: '2025-11-25' }),
    serve(store, { cwd }),
  ]);
  expect(await resumed.call('workflow_start', pair)).toMatchObject({
    instance: asked.instance,
    status: 'waiting',
  });

  const page = await openPage(context, link.stdout.trim().replace(site.origin, origin));
  await page.getByLabel('cat-harness').check();
  await page.getByLabel('URL or path').fill('repos/app');
  await page.getByLabel('written-to').check();
  const waited = resumed.call('workflow_next', { instance: asked.instance, wait: true });
  await page.getByRole('button', { name: 'Send answer' }).click();

  const answered = await waited;
  expect(nodesOf(answered)).toEqual(['G_Settled']);
  expect(answered.returned).toMatchObject([
    {
      node: 'A_AskRequestor',
      end: 'End_Answered',
      output: {
        harness: 'cat-harness',
        repositories: [{ url: 'repos/app', role: 'written-to' }],
        answeredBy: { kind: 'person', id: 'owner' },
      },
    },
  ]);
  expect(await workUntilNothingIsLeft(resumed, answered)).toMatchObject({
    status: 'ended',
    end: 'End_Installed',
  });
});
