import type { Engine } from '../../api/engine.ts';
import { leavingOut } from '../../present/posting/left-out.ts';
import type { Message, PostingService, Sent } from '../../present/posting/service.ts';
import { denials, ignoring, type Client } from './client.ts';
import {
  channelPlace,
  idOf,
  rootFrom,
  type Conversations,
  type Root,
  type SlackMessage,
} from './conversations.ts';
import { partsOf, type Part } from './message-parts.ts';
import { referenceOf } from './reference.ts';

/** How far this machine's clock may be ahead of Slack's. */
const clockSkew = 3_600_000;

interface Settings {
  readonly client: Client;
  readonly conversations: Conversations;
  readonly usual: string;
  /** Told of a thread in Slack that was begun here, or was `found` and so may have replies already. */
  readonly onRoot: (root: Root, thread: string, found: boolean) => void;
}

/** The `ref` of what it sends is a message's `ts`, and the `detail` is the id of its `Root`. */
export function slackService(
  engine: Engine,
  { client, conversations, usual, onRoot }: Settings,
): PostingService {
  const leftOut = leavingOut(engine, 'Slack');

  async function post(channel: string, { text, blocks }: Part, thread_ts?: string): Promise<string> {
    const inert = { parse: 'none', mrkdwn: false, unfurl_links: false, unfurl_media: false };
    const args = { channel, thread_ts, text, blocks, ...inert };
    return (await client.call<{ ts: string }>('chat.postMessage', args)).ts;
  }

  /**
   * The `ts` of each part that is in the thread, by its number. `first` is that of part 0, if it is known. Where the
   * token may not read threads, the others count as missing: a part that is posted twice does less harm than none.
   */
  async function partsIn(root: Root, message: Message, first?: string): Promise<Map<number, string>> {
    const known = new Map(first === undefined ? [] : [[0, first]]);
    if (first !== undefined && partsOf(message).length === 1) return known;
    const all = await conversations.thread(root).catch(ignoring(...denials));
    const own = all?.filter((each) => referenceOf(each)?.mark === message.mark);
    return own ? new Map(own.map((each) => [Number(referenceOf(each)!.what), each.ts])) : known;
  }

  /** Posts the parts that Slack does not have yet. */
  async function finish(message: Message, root: Root, there: ReadonlyMap<number, string>): Promise<Sent> {
    for (const [index, part] of partsOf(message).entries())
      if (!there.has(index)) await post(root.channel, part, root.ts);
    return { ref: there.get(0)!, detail: idOf(root) };
  }

  const rootAbove = ({ under }: Message): Root | undefined => under && rootFrom(under.detail!);

  return {
    name: 'slack',
    placeFor(aim) {
      const { to, account, wanted, isRemote } = aim;
      if (to && !/^[UW]\w+$/i.test(account ?? ''))
        return leftOut(aim, `"people" has no Slack member id, such as U012AB3CD, for ${to.id}`);
      if (wanted === undefined) return account === undefined ? usual : `@${account.toUpperCase()}`;
      const place = channelPlace(wanted);
      if (isRemote && place !== usual)
        return leftOut(aim, `a remote caller may aim one only at ${usual}, and not at ${place}`);
      return place;
    },
    async send(message) {
      const above = rootAbove(message);
      const channel = above?.channel ?? (await conversations.channelAt(message.place));
      const ts = await post(channel, partsOf(message)[0]!, above?.ts);
      const root = above ?? { channel, ts };
      onRoot(root, message.thread, false);
      return finish(message, root, new Map([[0, ts]]));
    },
    async find(message) {
      // Looking would use up a second limit, and nothing could be sent afterwards.
      client.checkLimit('chat.postMessage');
      let root = rootAbove(message);
      if (root === undefined) {
        const channel = await conversations.channelAt(message.place);
        const isFirstPart = (each: SlackMessage): boolean =>
          referenceOf(each)?.mark === message.mark && referenceOf(each)?.what === '0';
        const since = Date.parse(message.request.openedAt) - clockSkew;
        const found = await conversations.search(channel, since, isFirstPart);
        if (found === undefined) return undefined;
        root = { channel, ts: found.ts };
      }
      const there = await partsIn(root, message, message.under ? undefined : root.ts);
      if (!there.has(0)) return undefined;
      onRoot(root, message.thread, true);
      return finish(message, root, there);
    },
    async change(message, { ref, detail }) {
      const [root, parts] = [rootFrom(detail!), partsOf(message)];
      const there = await partsIn(root, message, ref);
      for (const [index, { text, blocks, changes }] of parts.entries()) {
        if (!changes || !there.has(index)) continue;
        await client
          .call('chat.update', { channel: root.channel, ts: there.get(index), text, blocks, parse: 'none' })
          .catch(ignoring('message_not_found', 'edit_window_closed', 'is_inactive'));
      }
    },
  };
}
