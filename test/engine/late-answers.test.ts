import { wait, type ParleyOptions } from 'parley-bpmn';
import { describe, expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { boundary, catching, day, event, message, P, refs, signal, timer } from './drawing.ts';

const twoDays = timer('Duration', 'P2D');
const cycle = timer('Cycle', 'R/PT1M');
const eventSubProcess = (id: string, definition: string, interrupts: boolean) =>
  `<subProcess id="on_${id}" triggeredByEvent="true">${event('startEvent', id, definition, `isInterrupting="${interrupts}"`)}</subProcess>`;
const polling = eventSubProcess('poll', cycle, false);

/** A run that has not been looked at for some days, and will use up its steps in catching up. */
async function neglected(days: number, xml: string, options: ParleyOptions = {}) {
  const clock = manualClock();
  const parley = await parleyOn(xml, { clock, limits: { steps: 50 }, ...options });
  const { id } = await parley.start('P');
  clock.advance(days * day);
  return { parley, id };
}

describe('when a cycle has used up the limit on steps', () => {
  const task = [nodes('task', 'a next'), flows('s>a>next')];
  const called = (...body: string[]) =>
    definitions(
      process('P', '<callActivity id="call" calledElement="Q"/>', polling, ...body),
      process('Q', nodes('task', 'a')),
      refs,
    );
  const asking = { handlers: { P: { a: () => wait({ prompt: 'Ship?', deadline: 'P2D' }) } } };
  const terminate = event('endEvent', 'stop', '<terminateEventDefinition/>');

  test.for<[string, string, ParleyOptions?]>([
    ['its deadline', P(...task, polling), asking],
    ['a boundary timer', P(...task, polling, boundary('t', 'a', twoDays))],
    ['the timer of an event sub-process', P(...task, polling, eventSubProcess('t', twoDays, true))],
    ['a timer on the call around it', called(boundary('t', 'call', twoDays))],
    ['a timer that terminates', P(...task, polling, catching('t', twoDays), terminate, flows('s>t>stop'))],
  ])('an answer is judged by %s', async ([, xml, options]) => {
    const late = await neglected(3, xml, options);
    const details = { at: '2030-01-03T00:00:00.000Z' };
    for (const _ of [1, 2])
      await expect(late.parley.complete(late.id, 'a')).rejects.toMatchObject({ code: 'TOO_LATE', details });
    expect((await late.parley.journal(late.id)).at(-1)).toMatchObject({ type: 'refused', code: 'TOO_LATE' });

    const timely = await neglected(1, xml, options);
    await timely.parley.complete(timely.id, 'a');
    expect(await timely.parley.journal(timely.id)).toContainEqual(
      expect.objectContaining({ resolver: 'outside' }),
    );
  });

  test('a timer that does not interrupt, or is on another step, makes no answer late', async () => {
    const others = [
      boundary('t', 'a', cycle, false),
      nodes('task', 'b'),
      boundary('u', 'b', twoDays),
      flows('s>b'),
    ];
    const { parley, id } = await neglected(3, P(...task, ...others));
    expect((await parley.complete(id, 'a')).open.map(({ element }) => element)).toEqual(['b', 'next']);
  });

  test.for([
    [{ message: 'm' }, message()],
    [{ signal: 'g' }, signal],
  ] as const)(
    '%o loses to the timer of its gateway, and reaches a catch that has none',
    async ([sent, definition]) => {
      const gateway = [nodes('eventBasedGateway', 'x'), catching('t', twoDays), flows('s>x>t', 'x>c')];
      const xml = P(
        ...gateway,
        catching('c', definition),
        catching('other', definition),
        flows('s>other'),
        polling,
      );
      const { parley, id } = await neglected(3, xml);
      await parley.send(id, sent);
      const answered = (await parley.journal(id)).filter(
        (entry) => 'resolver' in entry && entry.resolver === 'outside',
      );
      expect(answered).toMatchObject([{ request: 'other:1' }]);
      await expect(parley.send(id, sent)).rejects.toMatchObject({
        code: 'NOTHING_WAITS',
        message: expect.stringContaining('the timer t:1 was due at 2030-01-03'),
      });
    },
  );
});

describe('nobody outside can', () => {
  test.for(['R0/PT1H', 'R0/2031-01-01T00:00:00Z/P1D', '="R0/PT1H"'])('fire the cycle %s', async (text) => {
    const xml = P(nodes('task', 'a'), boundary('t', 'a', timer('Cycle', text)), flows('s>a'));
    const { parley, id } = await neglected(1000, xml);
    await expect(parley.complete(id, 't')).rejects.toMatchObject({ code: 'NOT_OPEN' });
    expect((await parley.next(id)).open).toMatchObject([
      { element: 'a' },
      { due: '9999-12-31T23:59:59.999Z' },
    ]);
    expect((await parley.complete(id, 'a')).status).toBe('ended');
  });

  const endless = P(
    nodes('exclusiveGateway', 'x y'),
    nodes('endEvent', 'e'),
    flows('s>x', 'y>x'),
    flow('x', 'y', { when: 'true' }),
    flow('x', 'e', { when: 'false' }),
  );

  test('decide a condition that only the limit on steps has held', async () => {
    const { parley, id } = await neglected(0, endless);
    expect((await parley.get(id)).error).toMatchObject({ code: 'LIMIT_EXCEEDED', element: 'x' });
    await expect(parley.complete(id, 'x', { choice: 'e' })).rejects.toMatchObject({ code: 'NOT_OPEN' });
  });

  test('but in a run of format 1', async () => {
    const parley = await parleyOn(P(catching('t', timer('Cycle', 'R0/PT1H')), flows('s>t')));
    expect((await parley.complete((await startInFirstFormat(parley, 't')).id, 't')).status).toBe('ended');
  });
});
