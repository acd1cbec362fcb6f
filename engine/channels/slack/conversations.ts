import { ignoring, SlackError, type Client } from './client.ts';
import { fallbackText } from './text.ts';

/** A message, as an event or a listing gives it. */
export interface SlackMessage {
  /** Its id in its channel, and its time in seconds. */
  readonly ts: string;
  readonly thread_ts?: string;
  readonly parent_user_id?: string;
  readonly subtype?: string;
  readonly user?: string;
  readonly bot_id?: string;
  readonly app_id?: string;
  readonly text?: string;
  readonly edited?: object;
  readonly files?: readonly object[];
  readonly blocks?: readonly { readonly block_id?: string }[];
}

/** A thread in Slack: its channel's id, and the `ts` of its first message. */
export interface Root {
  readonly channel: string;
  readonly ts: string;
}

export const idOf = ({ channel, ts }: Root): string => `${channel} ${ts}`;

export function rootFrom(id: string): Root {
  const [channel = '', ts = ''] = id.split(' ');
  return { channel, ts };
}

/** A `ts` has more digits than a number keeps. */
export const isBefore = (one: string, other: string): boolean =>
  one.length === other.length ? one < other : one.length < other.length;

export const oldestFirst = (one: { ts: string }, other: { ts: string }): number =>
  isBefore(one.ts, other.ts) ? -1 : 1;

/** A channel's id as it is, and its name as `#name`. */
export function channelPlace(given: string): string {
  const word = given.trim();
  return /^[CG](?=.*\d|.{8})[A-Z\d]+$/.test(word) ? word : `#${word.replace(/^#/, '').toLowerCase()}`;
}

type Listing = { readonly messages?: readonly SlackMessage[] };

/** What is read from the workspace. */
export class Conversations {
  readonly #client: Client;
  readonly #ids = new Map<string, string>();
  #self: string | undefined;

  constructor(client: Client) {
    this.#client = client;
  }

  /** The member id of the app's bot. */
  async self(): Promise<string> {
    return (this.#self ??= (await this.#client.call<{ user_id: string }>('auth.test')).user_id);
  }

  /** A place is a `channelPlace`, or `@` and a member id for a direct message. */
  async channelAt(place: string): Promise<string> {
    if (!/^[#@]/.test(place)) return place;
    const id = this.#ids.get(place) ?? (await (place[0] === '@' ? this.#direct(place) : this.#named(place)));
    this.#ids.set(place, id);
    return id;
  }

  /** The messages of a thread, oldest first. None if it has been deleted. */
  async thread({ channel, ts }: Root, oldest?: string): Promise<SlackMessage[]> {
    const messages = new Map<string, SlackMessage>();
    try {
      // Each page may begin with the root again.
      for await (const page of this.#client.pages<Listing>('conversations.replies', { channel, ts, oldest }))
        for (const message of page.messages ?? []) messages.set(message.ts, message);
    } catch (error) {
      ignoring('thread_not_found')(error);
    }
    return [...messages.values()].sort(oldestFirst);
  }

  /** The latest among the messages outside threads, since a time in milliseconds. */
  async search(
    channel: string,
    since: number,
    isSought: (message: SlackMessage) => boolean,
  ): Promise<SlackMessage | undefined> {
    const oldest = String(Math.max(0, Math.floor(since / 1000)));
    for await (const page of this.#client.pages<Listing>('conversations.history', { channel, oldest })) {
      const found = page.messages?.find(isSought);
      if (found) return found;
    }
    return undefined;
  }

  /** Only this member sees it, and only if they are there. Slack shows none under a message without replies. */
  async whisper(channel: string, user: string, text: string, thread_ts?: string): Promise<void> {
    const args = { channel, user, thread_ts, text: fallbackText(text), parse: 'none' };
    await this.#client.call('chat.postEphemeral', args).catch(ignoring('user_not_in_channel'));
  }

  async #direct(place: string): Promise<string> {
    const args = { users: place.slice(1) };
    return (await this.#client.call<{ channel: { id: string } }>('conversations.open', args)).channel.id;
  }

  async #named(place: string): Promise<string> {
    const args = { types: 'public_channel,private_channel', exclude_archived: true, limit: 999 };
    type Page = { channels: readonly { id: string; name: string }[] };
    for await (const { channels } of this.#client.pages<Page>('conversations.list', args)) {
      const found = channels.find(({ name }) => `#${name}` === place);
      if (found) return found.id;
    }
    throw new SlackError(`expected a channel ${place}, but found none. If it is private, invite the app.`);
  }
}
