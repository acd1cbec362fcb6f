import { pause } from '../../values/pause.ts';
import { noLogger, patience, SlackError, type Client } from './client.ts';

export type SocketMode = typeof import('@slack/socket-mode');

export interface Envelope {
  readonly type: string;
  readonly body: unknown;
  readonly ack: (response?: object) => Promise<void>;
}

interface Listener {
  /** It never rejects. */
  onEnvelope(envelope: Envelope): Promise<void>;
  onState(isConnected: boolean): void;
  onError(error: SlackError): void;
}

const backoff = { first: 250, longest: 60_000 };

/**
 * Keeps a socket open until `stop` aborts. The package's own reconnecting is off: when it meets a network error or a
 * revoked token, it rejects where nobody can catch it, which ends the process.
 */
export async function listen(
  { sockets, client, appToken }: { sockets: SocketMode; client: Client; appToken: string },
  listener: Listener,
  stop: AbortSignal,
): Promise<void> {
  const inFlight = new Set<Promise<void>>();
  for (let delay = 0; !stop.aborted; delay = Math.min(2 * delay || backoff.first, backoff.longest)) {
    const socket = new sockets.SocketModeClient({
      appToken,
      autoReconnectEnabled: false,
      logger: noLogger,
      clientOptions: { ...client.options },
    });
    const closed = new AbortController();
    const ended = AbortSignal.any([stop, closed.signal]);
    socket.on('disconnected', () => closed.abort());
    socket.on('slack_event', (envelope: Envelope) => {
      if (stop.aborted) return;
      const handled = listener.onEnvelope(envelope).finally(() => inFlight.delete(handled));
      inFlight.add(handled);
    });
    try {
      const isOpen = await Promise.race([socket.start().then(() => true), pause(patience, ended)]);
      if (isOpen !== true)
        throw new SlackError('no socket could be opened. Until one can, buttons do nothing.');
      listener.onState(true);
      const since = performance.now();
      while (!ended.aborted) await pause(backoff.longest, ended);
      // Slack replaces a healthy connection every few hours.
      if (performance.now() - since > patience) delay = 0;
    } catch (thrown) {
      const error = client.explain(thrown, 'apps.connections.open', 'SLACK_APP_TOKEN');
      if (!stop.aborted) listener.onError(error);
      await pause(error.wait ?? 0, stop);
    }
    listener.onState(false);
    closed.abort();
    if (stop.aborted) await Promise.all(inFlight);
    await socket.disconnect();
    await pause(delay, stop);
  }
}
