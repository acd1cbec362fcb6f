import { pino } from 'pino';
import type { ParleyOptions } from '../../engine/api/parley.ts';
import { github } from '../../engine/channels/github/index.ts';
import { withOneRound } from '../../engine/channels/cli/core/posting-channels.ts';
import { manualClock } from '../support/clock.ts';
import { engineWith } from '../support/engine.ts';
import { standInForGitHub } from '../support/github.ts';

export const discussion = 'Process_HumanAgentDiscussion';
export const person = (id: string) => ({ kind: 'person', id }) as const;
export const people = {
  ana: { github: 'Ana-GH' },
  ben: { github: 'ben-gh' },
  cy: { email: 'cy@example.org' },
};

export const question = {
  question: 'When should I run the migration?',
  askedOf: person('ana'),
  options: [
    { id: 'now', label: 'Right now' },
    { id: 'tonight', label: 'Tonight at 02:00' },
  ],
};

type Service = { env: Record<string, string>; place: string };

/** An engine with the channel on it. `round` is what `parley worker --once` does. */
export async function workerOn({ env, place }: Service, options: ParleyOptions = {}) {
  const logged: string[] = [];
  const logger = pino({ level: 'warn' }, { write: (line) => void logged.push(JSON.parse(line).msg) });
  const engine = await engineWith({ people, logger, ...options });
  const { parley } = engine;
  const channel = (await github({ env, place }))(engine, { stop: new AbortController().signal });
  return {
    engine,
    parley,
    logged,
    round: () =>
      withOneRound([channel], async () => {
        await engine.workOnce({});
      }),
    ask: async (input: object = {}, start = {}) =>
      (await parley.start(discussion, { input: { ...question, ...input }, ...start })).id,
    recordOf: async (run: string) => (await parley.next(run)).output,
    /** The texts that the run took as replies. */
    repliesOf: async (run: string) =>
      (await parley.journal(run)).flatMap((entry) =>
        entry.type === 'resolved' && entry.resolver === 'outside'
          ? [(entry.output as { text?: string }).text]
          : [],
      ),
  };
}

export async function setUp({ login, ...options }: ParleyOptions & { login?: string } = {}) {
  const clock = manualClock();
  const hub = await standInForGitHub({ login, start: clock.now() });
  return { clock, hub, ...(await workerOn(hub, { clock, ...options })) };
}
