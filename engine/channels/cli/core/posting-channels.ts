import type { OpenChannel, PostingChannel } from '../../../api/channel.ts';
import type { ParleyOptions } from '../../../api/parley.ts';
import { pause } from '../../../values/pause.ts';
import type { Host, Values } from '../arguments/command.ts';
import { option } from '../arguments/parameters.ts';

/** Each is named as its field of `Host`. */
export const channelOptions = {
  github: option(
    '--github <owner/repo#n>',
    'put questions on this issue or pull request, with $GITHUB_TOKEN',
  ),
  slack: option('--slack <channel>', 'put questions in Slack, with $SLACK_BOT_TOKEN and $SLACK_APP_TOKEN'),
};

type ChannelPlaces = Partial<Values<typeof channelOptions>>;

const channelNames = Object.keys(channelOptions) as (keyof ChannelPlaces)[];

export type OpenChannels = (...use: Parameters<OpenChannel>) => PostingChannel[];

/** Checks the settings of those that the command line turns on, and gives the way to open them. */
export async function prepareChannels(host: Host, places: ChannelPlaces): Promise<OpenChannels> {
  const prepared: OpenChannel[] = [];
  for (const name of channelNames) {
    const place = places[name];
    if (place !== undefined) prepared.push(await (await host[name]())({ place, env: process.env }));
  }
  return (...use) => prepared.map((open) => open(...use));
}

/** The account says who answered, so without one nobody can. */
export function lackOfAccounts(
  places: ChannelPlaces,
  people: ParleyOptions['people'] = {},
): string | undefined {
  const lacking = channelNames.find(
    (name) => places[name] !== undefined && !Object.values(people).some((accounts) => accounts[name]),
  );
  return (
    lacking &&
    `--${lacking}: expected the module of --handlers to export "people" with a ${lacking} account, but found none. Nobody can answer there.`
  );
}

/** Takes replies, does the work, and posts. A channel's failure holds up nothing else, and is thrown at the end. */
export async function withOneRound(
  channels: readonly PostingChannel[],
  work: () => Promise<void>,
): Promise<void> {
  const received = await Promise.allSettled(channels.map((channel) => channel.receive()));
  const worked = await Promise.allSettled([work()]);
  const posted = await Promise.allSettled(channels.map((channel) => channel.post()));
  for (const result of [...worked, ...received, ...posted])
    if (result.status === 'rejected') throw result.reason;
}

/** A service that is down, or has very much to be read, holds up the work for no longer than this. */
const longestCatchUp = 5_000;

/** Runs the channels beside the work. Replies that were written while nothing ran come first, or their deadlines would. */
export async function withChannels(
  channels: readonly PostingChannel[],
  work: () => Promise<void>,
): Promise<void> {
  // What fails here fails again in `untilStopped`, which logs it.
  const caughtUp = new AbortController();
  const received = Promise.allSettled(channels.map((channel) => channel.receive())).then(() =>
    caughtUp.abort(),
  );
  await pause(longestCatchUp, caughtUp.signal);
  await Promise.all([work(), received, ...channels.map((channel) => channel.untilStopped())]);
}
