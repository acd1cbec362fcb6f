import { describe, expect, test, vi } from 'vitest';
import { connectHere } from '../mcp/client.ts';
import { command } from '../support/command.ts';
import { parleyOn } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { site } from '../web/site.ts';
import { group, person, release, ship, vote, votersIn } from './group.ts';

const ask = (input: object, replies: readonly object[], cwd = scratch()) =>
  command(['ask', JSON.stringify({ ...ship, ...input }), '--replies', JSON.stringify(replies)], { cwd });
const from = (id: string, text: string) => ({ text, by: person(id) });
const receiptsIn = (stderr: string) => stderr.match(/^(Counted|Recorded|No vote|That was).*/gm);

describe('parley ask', () => {
  test("gives each reply to its sender's question, and tells each what came of it", async () => {
    const replies = [from('cy', 'hold'), { declined: true, by: person('ana') }, from('ben', 'hold')];
    const { stdout, stderr } = await ask({ needs: 2 }, replies);
    expect(JSON.parse(stdout)).toMatchObject({ answer: 'hold', votes: { length: 2 } });
    expect(receiptsIn(stderr)).toEqual([
      'Counted as a vote: "Hold it". Nothing is decided yet.',
      'No vote was counted. Nothing is decided yet.',
      'Counted as a vote: "Hold it". The group has decided on "Hold it".',
    ]);
  });

  test.for([
    [{ veto: ['stop'] }, 'stop', [], 'Recorded as a veto, which decides it: "stop".'],
    [{}, 'hold', [], 'Counted as a vote: "Hold it". Nothing was decided.'],
    [{ escalateTo: [person('ana')] }, 'hold', [from('ana', 'stop')], 'Recorded as the decision: "stop".'],
  ] as const)('with %j, the last receipt is true', async ([input, second, more, receipt]) => {
    const { stderr } = await ask({ needs: 3, ...input }, [from('ana', 'ship'), from('ben', second), ...more]);
    expect(receiptsIn(stderr)!.at(-1)).toBe(receipt);
  });

  test("the journal words a stranger's vote, which is to no question", async () => {
    const cwd = scratch();
    const [, id] = /parley answer (\S+)/.exec((await ask({}, [], cwd)).stderr)!;
    await command(['answer', id!, 'ship', '--by', 'person:eve'], { cwd });
    expect((await command(['journal', id!], { cwd })).stdout).toContain(
      'An answer by the person "eve" was refused',
    );
  });

  test('keeps the run, and parley answer does not guess whose vote it is', async () => {
    const cwd = scratch();
    const { stderr } = await ask({ needs: 3 }, [from('ana', 'ship'), from('cy', 'ship')], cwd);
    const [, id] = /parley answer (\S+)/.exec(stderr)!;
    expect((await command(['answer', id!, 'ship'], { cwd })).stderr).toContain('expected --by person:NAME');
    expect((await command(['answer', id!, 'ship', '--by', 'person:ben'], { cwd })).stderr).toContain(
      'The group has decided on "ship".',
    );
  });
});

describe('the MCP tool ask', () => {
  test("starts a group, opens no picker, and takes only the agent's own vote", async () => {
    const pick = vi.fn(() => ({ action: 'accept' as const, content: { option: 'ship' } }));
    const { call, refused, parley } = await connectHere({ pick });
    const askedOf = [person('ana'), { kind: 'agent', id: 'test-agent' }];
    const { instance } = await call('ask', { ...ship, askedOf, needs: 'all' });
    expect((await call('ask', { instance, reply: { text: 'ship' } })).receipts).toMatchObject([
      { kind: 'recorded', tellThePerson: 'Counted as a vote: "ship". Nothing is decided yet.' },
    ]);
    for (const given of [
      { instance, reply: { text: 'hold' } },
      { instance, reply: { text: 'ship' }, actor: 'ana' },
      { instance, relay: true },
      { ...ship, relay: true },
    ])
      expect((await refused('ask', given)).error.code).toBe('WRONG_ANSWERER');
    expect(pick).not.toHaveBeenCalled();
    await parley.answer(instance, 'ship', { by: person('ana') });
    expect(await call('ask', { instance })).toMatchObject({ end: 'End_Agreed', output: { answer: 'ship' } });
  });

  test('says that a quorum needs a list', async () => {
    const { refused } = await connectHere();
    const { error } = await refused('ask', { ...ship, askedOf: person('ana'), needs: 1 });
    expect(error.message).toMatch(/askedOf: expected (a list|an array)/);
  });
});

describe('over HTTP', () => {
  type Site = Awaited<ReturnType<typeof site>>;
  const receiptAt = async ({ api }: Site, run: string, request: string) =>
    (await api(`/runs/${run}/request?id=${encodeURIComponent(request)}`)).body.sequel.text;

  test('a receipt follows the decision, and says when the run was stopped first', async () => {
    const served = await site();
    const { parley } = served;
    for (const [end, text] of [
      [(id: string) => parley.answer(id, 'stop', { by: person('cy') }), 'A veto has decided it: "stop".'],
      [(id: string) => parley.cancel(id), 'Nothing was decided: the process that asked was stopped first.'],
    ] as const) {
      const { id, open } = await parley.start(group, { input: { ...ship, veto: ['stop'] } });
      await parley.answer(id, 'ship', { by: person('ana') });
      await end(id);
      expect(await receiptAt(served, id, open[0]!.id)).toBe(`Counted as a vote: "ship". ${text}`);
    }
  });

  test.for([
    ['ship', 'End_Unsettled', 'That was not counted: the same person has voted already'],
    ['stop', 'End_Vetoed', 'Recorded as a veto'],
  ])('somebody who is passed a question while their vote is judged counts once: %s', async (given) => {
    const [second, end, text] = given;
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    const served = await site({ judges: { [group]: { GW_IsVote: () => released.then(() => 'yes') } } });
    const { parley } = served;
    const [ana, ben] = ship.askedOf;
    const input = { ...ship, askedOf: [ana, ben], needs: 2, veto: ['stop'] };
    const { id, open } = await parley.start(group, { input });
    await parley.answer(id, 'ship', { by: ben, wait: false });
    await parley.pass(id, { to: ben!, by: ana, wait: false });
    release();
    await parley.next(id);
    const run = await parley.answer(id, second!, { by: ben });
    expect([run.end, votersIn(run)]).toEqual([end, ['ben']]);
    expect(await receiptAt(served, id, open[0]!.id)).toContain(text);
  });
});

describe('the record cannot be forged', () => {
  const invented = { end: 'End_Agreed', output: { outcome: 'settled', answer: 'ship', votes: [] } };

  test('by an update, of the group or of its caller', async () => {
    const { parley: own, run } = await vote({ needs: 3 }, { ana: 'ship' });
    for (const data of [{ needs: 1 }, { ballot2: { place: 1 } }, { decisive: { answer: 'ship' } }])
      await expect(own.update(run.id, { data })).rejects.toThrow(/word/);

    const parley = await parleyOn(release);
    const { id } = await parley.start('Release', { input: ship });
    await expect(parley.update(id, { data: { decide: invented } })).rejects.toThrow(/word/);
  });

  test("over HTTP, even from the caller's own votes", async () => {
    const { api } = await site({ xml: release });
    const own = { outcome: 'settled', answer: 'ship', answeredBy: person('release-manager') };
    const input = { decide: { ...invented, output: { ...invented.output, votes: [own, own] } } };
    expect((await api('/runs', { process: 'Release', input })).body.error.code).toBe('WRONG_ANSWERER');
  });

  test('by an agent that completes a step, even from genuine votes', async () => {
    const { call, refused, parley } = await connectHere({ diagrams: [scratch({ 'r.bpmn': release })] });
    const input = { ...ship, needs: 3 };
    const { instance } = await call('workflow_start', { process: 'Release', subject: '2.1', input });
    await call('workflow_complete', { instance, node: 'prepare' });
    await parley.answer(instance, 'ship', { by: person('ana') });
    await parley.answer(instance, 'hold', { by: person('ben') });
    const { output } = (await parley.get(instance, { data: true })).data!.decide as { output: object };

    const step = { instance, node: 'announce' };
    const decide = { end: 'End_Agreed', output: { ...output, outcome: 'settled', answer: 'ship' } };
    expect((await refused('workflow_complete', { ...step, facts: { decide } })).error).toMatchObject({
      code: 'WRONG_ANSWERER',
      message: expect.stringContaining("the record of a group's decision"),
    });
    expect((await call('workflow_complete', { ...step, facts: { kept: output } })).end).toBe('held');
  });
});
