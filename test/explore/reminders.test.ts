import type { Context } from 'parley-bpmn';
import type { Exploration, ExploreOptions, Invariants } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { bundled } from '../../bundled.ts';
import { explore } from '../../engine/tools/explore/explore.ts';
import { dice } from '../semantics/random-net.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const timer = (time: string) => {
  const form = time.startsWith('R') ? 'timeCycle' : 'timeDuration';
  return `<timerEventDefinition><${form}>${time}</${form}></timerEventDefinition>`;
};
const boundary = (id: string, host: string, time: string, interrupts = true) =>
  `<boundaryEvent id="${id}" attachedToRef="${host}" cancelActivity="${interrupts}">${timer(time)}</boundaryEvent>`;
const pause = (id: string, time: string) =>
  `<intermediateCatchEvent id="${id}">${timer(time)}</intermediateCatchEvent>`;
const reminder = (host: string, time = 'R2/PT4H') =>
  boundary(`${host}Due`, host, time, false) +
  nodes('task', `${host}Nag`) +
  nodes('endEvent', `${host}Nagged`) +
  flows(`${host}Due>${host}Nag>${host}Nagged`);
const discussion = (id: string) => `<callActivity id="${id}" calledElement="Process_HumanAgentDiscussion"/>`;

const drawn = (body: string[], options: ExploreOptions = {}, reduces = true) => {
  const xml = definitions(process('P', nodes('startEvent', 's'), ...body));
  return explore('P', { diagrams: [scratch({ 'p.bpmn': xml })], ...options }, bundled, reduces);
};

const results = ({ ends, findings, coverage, isComplete }: Exploration) => ({
  ends: ends.map(({ end, error }) => String(end ?? error)).toSorted(),
  findings: findings.map(({ kind, element, message }) => `${kind} ${element ?? message}`).toSorted(),
  coverage,
  isComplete,
});

async function bothWays(body: string[], options: ExploreOptions = {}) {
  const full = results(await drawn(body, options, false));
  expect(results(await drawn(body, options))).toEqual(full);
  return full;
}

test.for([
  ['alone', []],
  ['beside a timer that interrupts', [boundary('late', 'a', 'P2D'), flows('late>e')]],
] as const)('a reminder on a discussion adds no state, %s', async ([, more]) => {
  const body = [discussion('a'), nodes('endEvent', 'e'), flows('s>a>e'), ...more];
  const plain = await drawn(body);
  const reminded = await drawn([...body, reminder('a')]);
  expect(reminded).toMatchObject({ isComplete: true, findings: [], coverage: { percent: 100 } });
  expect(reminded.states).toBeLessThanOrEqual(plain.states + 2);
});

test("a reminder's end counts where the main path has none", async () => {
  const body = [nodes('task', 'a b'), reminder('a'), reminder('b'), flows('s>a>b')];
  expect((await bothWays(body)).ends).toEqual(['aNagged', 'bNagged', 'undefined']);
});

test('an invariant sees the run wait for a reminder when all else is done', async () => {
  const body = [nodes('task', 'a b c d'), nodes('endEvent', 'e'), reminder('a'), flows('s>a>b>c>d>e')];
  const { findings } = await bothWays(body, {
    invariants: { prompt: ({ status, passed }) => status === 'ended' || !passed('e') },
  });
  expect(findings).toEqual([expect.stringContaining('"prompt"')]);
});

test('an order of timers that needs the moment of a reminder is found', async () => {
  // `mid` comes between the other two only if `a` takes more than two hours, and less than four.
  const body = [
    nodes('parallelGateway', 'f'),
    nodes('task', 'a'),
    reminder('a', 'PT3H'),
    pause('early', 'PT12H'),
    pause('late', 'PT2H'),
    pause('mid', 'PT10H'),
    nodes('endEvent', 'e1'),
    '<endEvent id="e2"><terminateEventDefinition/></endEvent>',
    flows('s>f>early>late>e1', 'f>a>mid>e2'),
  ];
  const invariants: Invariants = {
    never: ({ passed }) => !(passed('early_late') && passed('mid_e2') && !passed('late_e1')),
  };
  expect((await bothWays(body, { invariants })).findings).toHaveLength(1);
  expect((await drawn(body.toSpliced(2, 1), { invariants })).findings).toEqual([]);
});

test('a handler that reads the time is shown the moments of a reminder', async () => {
  const body = [
    nodes('task', 'first a check'),
    nodes('endEvent', 'e'),
    reminder('a'),
    flows('s>first>a>check>e'),
  ];
  const first = { pure: true, handler: ({ now }: Context) => ({ began: now }) };
  const check = {
    pure: true,
    handler({ now, data }: Context) {
      if (now - Number(data.began) > 7 * 3_600_000) throw new Error('too late');
      return {};
    },
  };
  const { findings } = await bothWays(body, { handlers: { P: { first, check } } });
  expect(findings).toEqual(['incident check']);
});

function randomCase(seed: number): [string[], ExploreOptions] {
  const roll = dice(seed);
  const pick = <T>(...items: T[]): T => items[roll(items.length)]!;
  const time = () => pick('PT1H', 'PT3H', 'PT5H', 'PT9H');
  const body: string[] = [];
  const ids: string[] = [];
  let reminders = 0;
  const end = (id: string) =>
    pick(
      nodes('endEvent', id),
      nodes('endEvent', id),
      `<endEvent id="${id}"><terminateEventDefinition/></endEvent>`,
    );
  const task = (id: string): string => {
    ids.push(id);
    body.push(nodes('task', id));
    if (reminders === 0 || (reminders < 2 && roll(3) === 0)) {
      reminders++;
      ids.push(`${id}Nag`);
      body.push(reminder(id, pick('R2/PT2H', 'R2/PT4H', 'PT6H')));
    }
    if (roll(4) === 0)
      body.push(boundary(`${id}Late`, id, time()), end(`${id}Out`), flows(`${id}Late>${id}Out`));
    return id;
  };
  let last = 's';
  const then = (first: string, final = first) => {
    body.push(flow(last, first));
    last = final;
  };
  for (let at = 0, count = 2 + roll(2); at < count; at++) {
    const [a, b, x, y] = ['a', 'b', 'x', 'y'].map((name) => name + at) as [string, string, string, string];
    const kind = pick('task', 'wait', 'fork', 'starved', 'condition', 'loop', 'scope');
    const outer = kind === 'scope' ? body.splice(0) : [];
    task(a);
    if (kind === 'task') then(a);
    else if (kind === 'scope') {
      const inner = [...body.splice(0), nodes('startEvent', y), pause(b, time()), flows(`${y}>${a}>${b}`)];
      body.push(...outer, `<subProcess id="${x}">${inner.join('')}</subProcess>`);
      if (roll(2)) body.push(boundary(`${x}Late`, x, time()), end(`${x}Out`), flows(`${x}Late>${x}Out`));
      then(x);
    } else if (kind === 'wait') {
      body.push(pause(b, time()), flow(a, b));
      then(a, b);
    } else if (kind === 'fork' || kind === 'starved') {
      body.push(roll(2) ? pause(b, time()) : nodes('task', b), nodes('parallelGateway', y));
      const split = kind === 'fork' || roll(3) ? 'parallelGateway' : 'exclusiveGateway';
      body.push(nodes(split, x), flows(`${x}>${a}>${y}`, `${x}>${b}>${y}`));
      then(x, y);
    } else {
      body.push(
        nodes('exclusiveGateway', `${x} ${y}`),
        flow(a, x),
        flow(x, y, { when: pick('n > 5', 'n >= 5') }),
      );
      if (kind === 'condition') body.push(end(b));
      body.push(flow(x, kind === 'loop' ? a : b, { when: 'n < 5' }));
      then(a, y);
    }
  }
  if (roll(5) > 0) body.push(end('e'), flow(last, 'e'));
  const [one, other] = [pick(...ids), pick(...ids)];
  const invariants = pick<ExploreOptions['invariants']>(
    {},
    {},
    { order: ({ passed }) => !passed(one) || passed(other) },
    { prompt: ({ status, passed }) => status !== 'waiting' || !passed(last) },
    { alone: ({ open }) => open.length < 4 },
    { small: ({ data, status }) => status !== 'ended' || data.n !== 5 },
  );
  return [body, { invariants, maxLoops: 3, maxStates: 400, ...(roll(5) === 0 && { input: {} }) }];
}

test('random diagrams give the same ends, findings and coverage as the full search', async () => {
  const seeds = Number(globalThis.process.env.PARLEY_ORACLE_SEEDS ?? 40);
  let smaller = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const [body, options] = randomCase(seed);
    const full = await drawn(body, options, false);
    // A search that is cut short stops at another place.
    if (!full.isComplete) continue;
    const reduced = await drawn(body, options);
    expect(results(reduced), `seed ${seed}`).toEqual(results(full));
    smaller += Number(reduced.states < full.states);
  }
  expect(smaller).toBeGreaterThan(seeds / 5);
}, 600_000);
