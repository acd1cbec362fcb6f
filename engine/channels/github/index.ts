import type { ChannelSettings, OpenChannel, PostingChannel, PrepareChannel } from '../../api/channel.ts';
import type { Engine } from '../../api/engine.ts';
import { Postings } from '../../present/posting/postings.ts';
import { apiUrlIn, refuseSetting, tokenIn } from '../../present/posting/settings.ts';
import { pause } from '../../values/pause.ts';
import { githubPlace } from '../../values/question.ts';
import { show } from '../../values/wording.ts';
import { Client, GitHubError } from './client.ts';
import { Issues } from './issues.ts';
import { Reader } from './reader.ts';
import { githubService } from './service.ts';

/** In milliseconds: how often a place is asked for comments while a question is open there, afterwards, and if it refuses. */
const polls = { open: 2_000, closed: 6_000, refused: 60_000 };

type Settings = Readonly<Record<'place' | 'url' | 'token', string>>;

export const github: PrepareChannel = (given) => {
  const settings = settingsOf(given);
  return (engine, use) => open(settings, engine, use);
};

function open(
  { place: usual, url, token }: Settings,
  engine: Engine,
  { run, stop }: Parameters<OpenChannel>[1],
): PostingChannel {
  const issues = new Issues(new Client({ url, token, stop, now: () => engine.now() }));
  const postings = new Postings(engine, githubService(engine, issues, usual), run);
  const { threads } = postings;
  const reader = new Reader(engine, issues, threads, run);
  const isRefusal = (error: unknown): boolean => error instanceof GitHubError && error.refusal !== undefined;

  async function untilStopped(): Promise<void> {
    const refused = new AbortController();
    const ended = AbortSignal.any([stop, refused.signal]);
    const onError = (error: unknown, about?: string): void => {
      if (run !== undefined && isRefusal(error)) refused.abort(error);
      else if (!ended.aborted) postings.report(error, about);
    };
    await Promise.all([postings.untilStopped(ended, onError), poll(ended, onError)]);
    refused.signal.throwIfAborted();
  }

  async function poll(ended: AbortSignal, onError: (error: unknown) => void): Promise<void> {
    let read = new Map<string, { readonly at: number; readonly wasRefused: boolean }>();
    while (!ended.aborted) {
      const places = threads.places();
      issues.keepOnly(places.map(({ place }) => place));
      const before = read;
      read = new Map();
      for (const { place, isOpen } of places) {
        let last = before.get(place);
        const interval = polls[last?.wasRefused ? 'refused' : isOpen ? 'open' : 'closed'];
        if (!ended.aborted && (last === undefined || performance.now() - last.at >= interval)) {
          const error = await reader.read(place).catch((thrown: unknown) => thrown);
          if (error !== undefined) onError(error);
          last = {
            at: performance.now(),
            wasRefused: isRefusal(error) && (error as GitHubError).refusal !== 401,
          };
        }
        if (last) read.set(place, last);
      }
      await pause(250, ended);
    }
  }

  async function receive(): Promise<void> {
    await threads.all();
    const failures: unknown[] = [];
    for (const { place } of threads.places())
      await reader.read(place).catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  return { receive, post: () => postings.once(), untilStopped };
}

function settingsOf({ place, env }: ChannelSettings): Settings {
  if (!githubPlace.test(place)) refuseSetting(`--github: expected OWNER/REPO#N, but found ${show(place)}.`);
  const token = tokenIn(env, 'GITHUB_TOKEN', '--github');
  const url = apiUrlIn(env, 'GITHUB_API_URL', 'https://api.github.com', 'https://HOST/api/v3');
  return { place: place.toLowerCase(), url, token };
}
