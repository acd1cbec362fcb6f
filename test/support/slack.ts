import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { text as bodyOf } from 'node:stream/consumers';
import { expect, onTestFinished, vi } from 'vitest';
import { blockProblems, piecesIn, textOf, type Piece } from './block-kit.ts';
import { acceptWebSocket } from './web-socket.ts';

export const manifest = JSON.parse(
  readFileSync(new URL('../../slack-manifest.json', import.meta.url), 'utf8'),
) as {
  oauth_config: { scopes: { bot: string[] } };
  settings: { event_subscriptions: { bot_events: string[] } };
};

export interface Posted {
  channel: string;
  ts: string;
  thread_ts?: string;
  user: string;
  text: string;
  blocks?: Piece[];
  bot_id?: string;
  subtype?: string;
  edited?: object;
}

export interface View {
  title: Piece;
  private_metadata: string;
  blocks: Piece[];
}

type Args = Record<string, string>;

/** `hang` never answers, and `drop` cuts the connection. With `isDone`, the call has its effect first. */
export type Fault = { isDone?: boolean } & (
  | { hang: true }
  | { drop: true }
  | { error: string }
  | { status: number; body?: string; headers?: Record<string, string> }
);

const until = <Value>(look: () => Value) => vi.waitUntil(look, { timeout: 30_000, interval: 10 });

/** By the first letter of a conversation's id: its history's scope, and its type in events. */
const kinds: Record<string, [string, string]> = {
  C: ['channels', 'channel'],
  G: ['groups', 'group'],
  D: ['im', 'im'],
};

/**
 * Slack's Web API and socket mode on loopback, for an app made from the manifest. Listings come in pages of two.
 * Its clock starts at `start`, and each message takes a second. A test fails if a call breaks one of Slack's limits.
 */
export async function standInForSlack({ start = Date.now() } = {}) {
  const channels = { general: 'C0GENERAL', random: 'C0RANDOM', decisions: 'C0DECIDE', board: 'G0BOARD' };
  const messages: Posted[] = [];
  const whispers: Args[] = [];
  const views: View[] = [];
  const calls: { method: string; args: Args }[] = [];
  const faults: { method: string; fault: Fault; times: number }[] = [];
  const used = { scopes: new Set<string>(), events: new Set<string>() };
  const broken: string[] = [];
  const sockets = new Map<Duplex, (json: object) => void>();
  const acks = new Map<string, { errors?: Args }>();
  const triggers = new Set<string>();
  let [seconds, count] = [Math.floor(start / 1000), 0];

  function refuse(error: string): never {
    throw new Error(error);
  }
  function need(scope: string) {
    used.scopes.add(scope);
    if (!manifest.oauth_config.scopes.bot.includes(scope)) refuse('missing_scope');
  }
  function checked(blocks: Piece[], most: number, ...others: (string | false)[]) {
    const problems = [...blockProblems(blocks, most), ...others.filter((each) => each !== false)];
    broken.push(...problems);
    return problems.length > 0 ? refuse('invalid_blocks') : blocks;
  }
  const contentOf = ({ text = '', blocks = '' }: Args) => ({
    text,
    blocks: checked(JSON.parse(blocks), 50, text.length > 4000 && 'text', blocks.length > 13_000 && 'size'),
  });
  function modalIn(json: string): View {
    const modal: View = JSON.parse(json);
    checked(
      modal.blocks,
      100,
      textOf(modal.title).length > 24 && 'title',
      modal.private_metadata.length > 3000 && 'metadata',
    );
    return modal;
  }
  function inChannel({ channel = '' }: Args, scope = `${kinds[channel[0]!]?.[0]}:history`) {
    if (!channel.startsWith('D') && !Object.values(channels).includes(channel)) refuse('channel_not_found');
    need(scope);
    return messages.filter((message) => message.channel === channel);
  }
  function paged(name: string, all: object[], { cursor = '0' }: Args) {
    const end = Number(cursor) + 2;
    return {
      [name]: all.slice(end - 2, end),
      response_metadata: { next_cursor: end < all.length ? String(end) : '' },
    };
  }
  function add(message: Omit<Posted, 'ts'>): Posted {
    messages.push({ ...message, ts: `${++seconds}.000100` });
    return messages.at(-1)!;
  }
  const isAfter = ({ oldest = '0' }: Args, { ts }: Posted) => Number(ts) > Number(oldest);

  const methods: Record<string, (args: Args) => object> = {
    'apps.connections.open': () => ({ url: `${url.replace('http', 'ws')}/link` }),
    'auth.test': () => ({ user_id: 'U0PARLEY' }),
    'conversations.open'({ users }) {
      need('im:write');
      return { channel: { id: `D${users}` } };
    },
    'conversations.list'(args) {
      need('channels:read');
      if (args.types?.includes('private_channel')) need('groups:read');
      return paged(
        'channels',
        Object.entries(channels).map(([name, id]) => ({ name, id })),
        args,
      );
    },
    'conversations.history': (args) =>
      paged(
        'messages',
        inChannel(args)
          .filter((each) => !each.thread_ts && isAfter(args, each))
          .reverse(),
        args,
      ),
    'conversations.replies'(args) {
      const root = inChannel(args).find(({ ts }) => ts === args.ts) ?? refuse('thread_not_found');
      const replies = inChannel(args).filter((each) => each.thread_ts === args.ts && isAfter(args, each));
      return paged('messages', [root, ...replies], args);
    },
    'chat.postMessage'(args) {
      inChannel(args, 'chat:write');
      const { channel = '', thread_ts } = args;
      const message = add({ channel, thread_ts, user: 'U0PARLEY', bot_id: 'B0PARLEY', ...contentOf(args) });
      if (sockets.size > 0) sendEvent(message);
      return { channel, ts: message.ts };
    },
    'chat.update'(args) {
      const message = inChannel(args, 'chat:write').find(({ ts }) => ts === args.ts);
      return Object.assign(message ?? refuse('message_not_found'), contentOf(args));
    },
    'chat.postEphemeral'(args) {
      inChannel(args, 'chat:write');
      whispers.push(args);
      return {};
    },
    'views.open'({ trigger_id = '', view = '' }) {
      if (!triggers.delete(trigger_id)) refuse('expired_trigger_id');
      views.push(modalIn(view));
      return {};
    },
    'views.update'({ view_id, view = '' }) {
      views[view_id === `V${views.length}` ? views.length - 1 : refuse('not_found')] = modalIn(view);
      return {};
    },
  };

  function answer(method: string, args: Args, authorization?: string): object {
    const token = method === 'apps.connections.open' ? env.SLACK_APP_TOKEN : env.SLACK_BOT_TOKEN;
    try {
      if (authorization !== `Bearer ${token}`) refuse('invalid_auth');
      return { ...(methods[method] ?? refuse('unknown_method'))(args), ok: true };
    } catch (error) {
      return { ok: false, error: (error as Error).message };
    }
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const args = Object.fromEntries(new URLSearchParams(await bodyOf(request).catch(() => '')));
    const method = request.url!.replace('/api/', '');
    const send = (json: object) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    calls.push({ method, args });
    const planned = faults.find((each) => each.times > 0 && [method, '*'].includes(each.method));
    if (!planned) return void send(answer(method, args, request.headers.authorization));
    const { fault } = planned;
    planned.times--;
    if (fault.isDone) answer(method, args, request.headers.authorization);
    if ('drop' in fault) response.destroy();
    if ('error' in fault) send({ ok: false, error: fault.error });
    if ('status' in fault) response.writeHead(fault.status, fault.headers).end(fault.body);
  }
  const server = createServer((request, response) => void serve(request, response));
  server.on('upgrade', (request, socket) => {
    const onAck = ({ envelope_id, payload }: { envelope_id: string; payload: object }) =>
      acks.set(envelope_id, payload);
    sockets.set(socket, acceptWebSocket(request, socket, onAck));
    socket.on('close', () => sockets.delete(socket)).on('error', () => {});
    sockets.get(socket)!({ type: 'hello' });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const cut = () => {
    for (const socket of sockets.keys()) socket.destroy();
    sockets.clear();
  };
  onTestFinished(() => {
    cut();
    server.close().closeAllConnections();
    expect(broken).toEqual([]);
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = {
    SLACK_API_URL: `${url}/api/`,
    SLACK_BOT_TOKEN: 'xoxb-stand-in',
    SLACK_APP_TOKEN: 'xapp-stand-in',
  };

  /** As Slack does, it gives each envelope to just one of the app's sockets. */
  function deliver(type: string, payload: object): string {
    const envelope_id = `envelope-${++count}`;
    [...sockets.values()][count % sockets.size]!({ envelope_id, type, payload });
    return envelope_id;
  }
  function sendEvent(message: Posted): string {
    const [scope, channel_type] = kinds[message.channel[0]!]!;
    used.events.add(`message.${scope}`);
    const parent_user_id = messages.find(({ ts }) => ts === message.thread_ts)?.user;
    return deliver('events_api', { event: { type: 'message', channel_type, parent_user_id, ...message } });
  }
  const connected = (least = 1) => until(() => sockets.size >= least);
  async function acknowledged(send: () => string) {
    await connected();
    const id = send();
    return until(() => acks.get(id));
  }
  const own = () => messages.filter(({ user }) => user === 'U0PARLEY');
  /** Somebody writes in the thread of this message, and no event tells of it. */
  const write = (user: string, { channel, ts, thread_ts = ts }: Posted, text: string, more: object = {}) =>
    add({ channel, thread_ts, user, text, ...more });
  const emit = (message: Posted) => acknowledged(() => sendEvent(message));

  return {
    place: '#decisions',

    env,
    channels,
    messages,
    whispers,
    views,
    calls,
    used,
    acks,
    own,
    add,
    write,
    emit,
    sendEvent,
    connected,
    cut,
    callsOf: (method: string) => calls.filter((call) => call.method === method),
    /** `reply`, `click` and `submit` resolve once Parley has acknowledged them. */
    reply: (...written: Parameters<typeof write>) => emit(write(...written)),
    click(user: string, message: Posted, label: string) {
      const button = buttonsIn(message).find(({ text }) => textOf(text).startsWith(label));
      const trigger_id = `trigger-${++count}`;
      triggers.add(trigger_id);
      const payload = {
        type: 'block_actions',
        user: { id: user },
        channel: { id: message.channel },
        message,
        trigger_id,
      };
      return acknowledged(() =>
        deliver('interactive', { ...payload, actions: [button ?? refuse(`no ${label}`)] }),
      );
    },
    /** Presses the button in the last modal. */
    clickInModal(user: string) {
      const payload = { type: 'block_actions', user: { id: user }, view: { id: `V${views.length}` } };
      return acknowledged(() => deliver('interactive', { ...payload, actions: buttonsIn(views.at(-1)) }));
    },
    /** Fills in the last modal by its labels, and gives the errors by theirs. */
    async submit(user: string, entries: Record<string, string | string[]>) {
      const view = views.at(-1)!;
      const inputs = view.blocks.filter(({ type }) => type === 'input');
      const values = inputs.map(({ block_id, label, optional, element }) => {
        const { initial_value, initial_date, initial_option, initial_options } = element!;
        const initial =
          initial_value ??
          initial_date ??
          (initial_option ? textOf(initial_option) : initial_options?.map(textOf));
        const entry =
          entries[textOf(label)] ?? initial ?? (optional ? null : refuse(`${textOf(label)} is required`));
        const chosen = element!.options?.filter((option) => [entry].flat().includes(textOf(option))) ?? [];
        const state = {
          plain_text_input: { value: entry },
          datepicker: { selected_date: entry },
          static_select: { selected_option: chosen[0] ?? null },
          multi_static_select: { selected_options: chosen },
        }[element!.type!];
        return [block_id, { [element!.action_id!]: state }];
      });
      const payload = {
        type: 'view_submission',
        user: { id: user },
        view: { ...view, state: { values: Object.fromEntries(values) } },
      };
      const { errors = {} } = await acknowledged(() => deliver('interactive', payload));
      const labelOf = (id: string) => textOf(inputs.find(({ block_id }) => block_id === id)!.label);
      return Object.fromEntries(Object.entries(errors).map(([id, text]) => [labelOf(id), text]));
    },
    /** Slack asks its clients to connect anew. */
    refresh: () => sockets.forEach((send) => send({ type: 'disconnect', reason: 'refresh_requested' })),
    /** The next calls of this method, or with `*` of any, go wrong. */
    fail: (method: string, fault: Fault, times = 1) => void faults.push({ method, fault, times }),
    mend: () => void faults.splice(0),
    /** Waits for a message of Parley's that has all of these texts. */
    shows: (...texts: string[]) =>
      until(() => own().find(({ blocks }) => texts.every((each) => JSON.stringify(blocks).includes(each)))),
    whispered: (user: string, text: string) =>
      until(() => whispers.find((each) => each.user === user && each.text!.includes(text))),
  };
}

export const buttonsIn = (value: unknown) => piecesIn(value).filter(({ type }) => type === 'button');
