import type { ParleyOptions } from 'parley-bpmn';
import { pino } from 'pino';
import { onTestFinished, vi } from 'vitest';
import { withOneRound } from '../../engine/channels/cli/core/posting-channels.ts';
import { slack } from '../../engine/channels/slack/index.ts';
import { discussion, question } from '../github/setup.ts';
import { manualClock } from '../support/clock.ts';
import { engineWith } from '../support/engine.ts';
import { standInForSlack } from '../support/slack.ts';

export { discussion, person, question } from '../github/setup.ts';
export const people = { ana: { slack: 'u0ana' }, ben: { slack: 'U0BEN' }, cy: { email: 'cy@example.org' } };
export const [ana, ben, stranger] = ['U0ANA', 'U0BEN', 'U0NOBODY'];

/** An engine with the channel on it. `round` is what `parley worker --once` does, and `listen` opens the socket. */
export async function workerOn(
  { env, place }: { env: Record<string, string>; place: string },
  options: ParleyOptions = {},
) {
  const logged: string[] = [];
  const logger = pino({ level: 'warn' }, { write: (line) => void logged.push(line) });
  const engine = await engineWith({ people, logger, ...options });
  const { parley } = engine;
  const open = await slack({ env, place });
  const once = open(engine, { stop: new AbortController().signal });
  return {
    engine,
    parley,
    logged,
    round: () =>
      withOneRound([once], async () => {
        await engine.workOnce({});
      }),
    post: () => once.post(),
    listen: () => {
      const stopping = new AbortController();
      const { signal } = stopping;
      const ended = Promise.all([open(engine, { stop: signal }).untilStopped(), parley.work({ signal })]);
      const stop = async () => {
        stopping.abort();
        await ended;
      };
      onTestFinished(stop);
      return stop;
    },
    ask: async (input: object = {}, start = {}) =>
      (await parley.start(discussion, { input: { ...question, ...input }, ...start })).id,
    recordOf: (run: string) =>
      vi.waitUntil(async () => (await parley.get(run)).output, { timeout: 30_000, interval: 10 }),
    /** What the run took as replies. */
    repliesOf: async (run: string) =>
      (await parley.journal(run)).flatMap((entry) =>
        entry.type === 'resolved' && entry.resolver === 'outside' ? [entry.output] : [],
      ),
  };
}

export async function setUp(options: ParleyOptions = {}) {
  const clock = manualClock();
  const team = await standInForSlack({ start: clock.now() });
  return { clock, team, ...(await workerOn(team, { clock, ...options })) };
}

/** With a question that has been posted, and a worker that listens. */
export async function asked(input: object = {}) {
  const all = await setUp();
  const run = await all.ask(input);
  await all.round();
  const stop = all.listen();
  return { ...all, run, stop, message: all.team.own()[0]! };
}
