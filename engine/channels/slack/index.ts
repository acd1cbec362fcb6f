import type { PostingChannel, PrepareChannel } from '../../api/channel.ts';
import type { Engine } from '../../api/engine.ts';
import { Postings } from '../../present/posting/postings.ts';
import { apiUrlIn, refuseSetting, tokenIn } from '../../present/posting/settings.ts';
import { importOptional } from '../../values/optional-package.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { Client, type WebApi } from './client.ts';
import { channelPlace, Conversations } from './conversations.ts';
import { interactions, type Click, type Submission } from './interactions.ts';
import { Replies, type MessageEvent } from './replies.ts';
import { slackService } from './service.ts';
import { listen, type Envelope, type SocketMode } from './socket.ts';

interface Settings extends Readonly<Record<'usual' | 'url' | 'token' | 'appToken', string>> {
  readonly api: WebApi;
  readonly sockets: SocketMode;
}

export const slack: PrepareChannel = async ({ place, env }) => {
  const usual = channelPlace(place);
  if (!/^#?[^\s#@,]{1,80}$/.test(usual)) refuseOption('--slack', "a channel's name or id", place);
  const [token, appToken] = [
    tokenIn(env, 'SLACK_BOT_TOKEN', '--slack'),
    tokenIn(env, 'SLACK_APP_TOKEN', '--slack'),
  ];
  if (/^(xapp|xoxp)-/.test(token))
    refuseSetting('--slack: expected a bot token (xoxb-…) in SLACK_BOT_TOKEN, but found another kind.');
  if (appToken.startsWith('xox'))
    refuseSetting(
      '--slack: expected an app-level token (xapp-…) in SLACK_APP_TOKEN, but found another kind.',
    );
  const url = apiUrlIn(env, 'SLACK_API_URL', 'https://slack.com/api');
  const [api, sockets] = await importOptional(
    '--slack',
    '@slack/web-api@8 @slack/socket-mode@3 undici@7',
    () => Promise.all([import('@slack/web-api'), import('@slack/socket-mode')]),
  );
  return (engine, { stop }) => open({ usual, url, token, appToken, api, sockets }, engine, stop);
};

function open(settings: Settings, engine: Engine, stop: AbortSignal): PostingChannel {
  function onError(error: unknown): void {
    if (!stop.aborted) postings.report(error);
  }

  const client = new Client({ ...settings, stop, now: () => engine.now() });
  const conversations = new Conversations(client);
  const service = slackService(engine, {
    client,
    conversations,
    usual: settings.usual,
    onRoot: (...root) => replies.onRoot(...root),
  });
  const postings = new Postings(engine, service);
  const workspace = { engine, client, conversations, threads: postings.threads, onError };
  const replies: Replies = new Replies(workspace);
  const interact = interactions(workspace);

  /** What fails is not acknowledged, so Slack sends it again or tells the person. */
  async function handle({ type, body, ack }: Envelope): Promise<void> {
    // If the socket has gone meanwhile, a repeat is harmless.
    const acknowledge = (response?: object): Promise<void> => ack(response).catch(() => {});
    if (type === 'interactive') return interact(body as Click | Submission, acknowledge);
    const { event } = body as { event?: MessageEvent & { type: string } };
    if (event?.type === 'message') await replies.onMessage(event);
    await acknowledge();
  }

  return {
    async receive() {
      await replies.sweep();
    },
    post: () => postings.once(),
    async untilStopped() {
      const listener = {
        onEnvelope: (envelope: Envelope) => handle(envelope).catch(onError),
        onState: (isConnected: boolean) => replies.onState(isConnected),
        onError,
      };
      await Promise.all([
        listen({ ...settings, client }, listener, stop),
        postings.untilStopped(stop),
        replies.untilStopped(stop),
      ]);
    },
  };
}
