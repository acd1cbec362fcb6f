import type { ChannelSettings, OpenChannel, PostingChannel, PrepareChannel } from '../../api/channel.ts';
import type { Engine } from '../../api/engine.ts';
import { Postings } from '../../present/posting/postings.ts';
import { apiUrlIn, tokenIn } from '../../present/posting/settings.ts';
import { tryEach } from '../../present/posting/try-each.ts';
import { githubPlace } from '../../values/question.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { Client, GitHubError } from './client.ts';
import { Issues } from './issues.ts';
import { poll } from './poll.ts';
import { Reader } from './reader.ts';
import { githubService } from './service.ts';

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
  const read = (place: string): Promise<void> => reader.read(place);
  const isRefusal = (error: unknown): boolean => error instanceof GitHubError && error.refusal !== undefined;

  async function untilStopped(): Promise<void> {
    const refused = new AbortController();
    const ended = AbortSignal.any([stop, refused.signal]);
    const onError = (error: unknown, about?: string): void => {
      if (run !== undefined && isRefusal(error)) refused.abort(error);
      else if (!ended.aborted) postings.report(error, about);
    };
    await Promise.all([postings.untilStopped(ended, onError), poll({ places, read, onError }, ended)]);
    refused.signal.throwIfAborted();
  }

  function places(): ReturnType<typeof threads.places> {
    const all = threads.places();
    issues.keepOnly(new Set(all.map(({ place }) => place)));
    return all;
  }

  async function receive(): Promise<void> {
    await threads.all();
    await tryEach(places(), ({ place }) => read(place));
  }

  return { receive, post: () => postings.once(), untilStopped };
}

function settingsOf({ place, env }: ChannelSettings): Settings {
  if (!githubPlace.test(place)) refuseOption('--github', 'OWNER/REPO#N', place);
  const token = tokenIn(env, 'GITHUB_TOKEN', '--github');
  const url = apiUrlIn(env, 'GITHUB_API_URL', 'https://api.github.com', 'https://HOST/api/v3');
  return { place: place.toLowerCase(), url, token };
}
