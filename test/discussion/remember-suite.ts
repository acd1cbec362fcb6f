import type { Parley, ParleyOptions, Party } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';

export const discussion = 'Process_HumanAgentDiscussion';
export const manager: Party = { kind: 'person', id: 'release-manager' };
export const reviewer: Party = { kind: 'person', id: 'reviewer' };
export const bot: Party = { kind: 'agent', id: 'release-manager' };
export const day = 86_400_000;

export const ship = {
  id: 'ship',
  question: 'Ship on Fridays?',
  options: [{ id: 'ship', label: 'Ship it' }, { id: 'hold' }],
  askedOf: manager,
  remember: { scope: 'shop' },
};

export const ask = (parley: Parley, input: object = {}) =>
  parley.start(discussion, { input: { ...ship, ...input } });

/** The answer that comes without anybody being asked. */
export async function recalled(parley: Parley, input: object = {}) {
  const run = await ask(parley, input);
  return run.status === 'waiting' ? undefined : (run.output as { answer: unknown }).answer;
}

/** Asks whatever is remembered, and answers. */
export async function decide(parley: Parley, reply: string | null, input: object = {}, by?: Party) {
  const remember = { ...ship.remember, ...(input as Partial<typeof ship>).remember, for: 'PT0S' };
  return parley.answer((await ask(parley, { ...input, remember })).id, reply, { by });
}

export const askingTwice = definitions(
  process(
    'P',
    nodes('startEvent', 's'),
    `<callActivity id="one" calledElement="${discussion}"/><callActivity id="two" calledElement="${discussion}"/>`,
    nodes('endEvent', 'e'),
    flows('s>one>two>e'),
  ),
);

/** What `remember` does on every store. */
export function rememberSuite(newStore: () => string | undefined) {
  const open = (options: ParleyOptions = {}) =>
    parleyWith({ store: newStore(), clock: manualClock(), ...options });

  test('gives the earlier answer without asking, and says where it is from', async () => {
    const parley = await open();
    const first = await decide(parley, 'ship');
    const again = await ask(parley);
    const { decisions } = await parley.decisions();
    const at = '2030-01-01T00:00:00.000Z';
    expect(decisions).toEqual([
      {
        id: expect.stringMatching(/^[\da-f]{16}$/),
        status: 'standing',
        scope: 'shop',
        questionId: 'ship',
        question: 'Ship on Fridays?',
        answer: '"Ship it"',
        answeredBy: manager,
        at,
        run: first.id,
        record: first.output,
      },
    ]);
    const source = { decision: decisions[0]!.id, run: first.id, at };
    expect(again.output).toEqual({ ...(first.output as object), recalled: source });
    expect((await parley.journal(again.id)).filter(({ type }) => type === 'asked')).toEqual([]);
  });

  test('asks again for another id, scope or answerer, and without remember', async () => {
    const parley = await open();
    await decide(parley, 'ship');
    const others = [
      { id: 'other' },
      { remember: { scope: 'blog' } },
      { askedOf: reviewer },
      { askedOf: bot },
    ];
    for (const input of [...others, { askedOf: { kind: 'agent' } }, { remember: undefined }])
      expect(await recalled(parley, input)).toBeUndefined();
  });

  test('takes the latest, and from any person if the question names none', async () => {
    const parley = await open();
    const askedOf = { kind: 'person' };
    await decide(parley, 'ship');
    await decide(parley, 'hold');
    expect([await recalled(parley), await recalled(parley, { askedOf })]).toEqual(['hold', 'hold']);
    await decide(parley, 'ship', { askedOf }, reviewer);
    expect(await recalled(parley)).toBe('hold');
    expect((await ask(parley, { askedOf })).output).toMatchObject({ answer: 'ship', answeredBy: reviewer });
  });

  test('counts the age from the answer, however often it is recalled', async () => {
    const clock = manualClock();
    const parley = await open({ clock });
    const week = { remember: { scope: 'shop', for: 'P7D' } };
    await decide(parley, 'ship');
    clock.advance(7 * day - 1);
    expect(await recalled(parley, week)).toBe('ship');
    clock.advance(1);
    expect([await recalled(parley, week), await recalled(parley)]).toEqual([undefined, 'ship']);
  });

  test('serves a called discussion, even one that follows the answer in the same commit', async () => {
    const parley = await parleyOn(askingTwice, { store: newStore() });
    const run = await parley.answer((await parley.start('P', { input: ship })).id, 'hold');
    const [decision, ...others] = (await parley.decisions({ all: true })).decisions;
    expect(others).toEqual([]);
    expect(run.output).toMatchObject({
      two: { output: { answer: 'hold', recalled: { decision: decision!.id } } },
    });
    expect(await recalled(parley)).toBe('hold');
  });

  test('keeps who withdrew it and why, brings no older one back, and takes a new answer', async () => {
    const parley = await open();
    await decide(parley, 'ship');
    await decide(parley, 'hold');
    const [latest, older] = (await parley.decisions({ all: true })).decisions;
    await expect(parley.withdrawDecision(older!.id)).rejects.toMatchObject({ code: 'TOO_LATE' });
    const withdrawn = await parley.withdrawDecision(latest!.id, {
      by: reviewer,
      reason: 'New rota \0\ud800',
    });
    expect(withdrawn).toEqual({
      ...latest,
      status: 'withdrawn',
      withdrawn: { at: latest!.at, by: reviewer, reason: 'New rota \0\ud800' },
    });
    expect(await parley.withdrawDecision(latest!.id.toUpperCase(), { by: manager })).toEqual(withdrawn);
    expect(await recalled(parley)).toBeUndefined();
    expect(await recalled(parley, { askedOf: { kind: 'person' } })).toBeUndefined();
    expect((await parley.decisions()).decisions).toEqual([]);

    await decide(parley, 'ship');
    expect(await recalled(parley)).toBe('ship');
    const statuses = (await parley.decisions({ all: true })).decisions.map(({ status }) => status);
    expect(statuses).toEqual(['standing', 'withdrawn', 'replaced']);
  });

  test('outlives its run when that is pruned', async () => {
    const parley = await open();
    await decide(parley, 'ship');
    expect(await parley.prune({ olderThan: 'PT0S' })).toBe(1);
    expect(await recalled(parley)).toBe('ship');
  });

  test('is searched whatever the case, accents and spacing, a page at a time', async () => {
    const parley = await open();
    for (const scope of ['shop', 'Café 100%', 'blog', 'café bar'])
      await decide(parley, 'ship', { remember: { scope } });
    const scopes = async (filter: object) =>
      (await parley.decisions(filter)).decisions.map(({ scope }) => scope);
    expect(await scopes({ search: '  FRIDAYS   CAFE ' })).toEqual(['café bar', 'Café 100%']);
    expect(await scopes({ search: '%' })).toEqual(['Café 100%']);
    expect(await scopes({ scope: 'BLOG' })).toEqual(['blog']);
    const { next } = await parley.decisions({ search: 'café', limit: 1 });
    const rest = await parley.decisions({ search: 'café', limit: 1, after: next });
    expect(rest).toEqual({ decisions: [expect.objectContaining({ scope: 'Café 100%' })] });
  });
}
