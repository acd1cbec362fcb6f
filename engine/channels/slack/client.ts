import type { Logger, LogLevel, WebAPICallResult, WebClient, WebClientOptions } from '@slack/web-api';
import { ParleyError } from '../../values/errors.ts';

export type WebApi = typeof import('@slack/web-api');

/** For one call, and for a socket to say hello. */
export const patience = 10_000;

const tokenErrors = ['invalid_auth', 'not_authed', 'token_revoked', 'token_expired', 'account_inactive'];
/** Slack's own trouble, which says nothing about the call. */
const outages = ['internal_error', 'fatal_error', 'service_unavailable', 'request_timeout'];
/** The token may not make this call, however often it tries. */
export const denials = ['missing_scope', 'not_allowed_token_type', 'no_permission'];
const invite = 'Check the channel, and invite the app to it.';
const advice: Readonly<Record<string, string>> = {
  channel_not_found: invite,
  not_in_channel: invite,
  missing_scope: 'Give the app the scopes of slack-manifest.json, and install it again.',
  user_not_found: 'Check the member id in "people".',
};

export class SlackError extends ParleyError {
  /** Slack's word for what is wrong with this one call. Without it, other calls would fail too. */
  readonly refusal: string | undefined;
  /** In milliseconds, if it is a rate limit. */
  readonly wait: number | undefined;

  constructor(message: string, { refusal, wait }: { refusal?: string; wait?: number } = {}) {
    super('CHANNEL_FAILED', `Slack: ${message}`);
    this.refusal = refusal;
    this.wait = wait;
  }
}

/** For `catch`: these refusals give nothing, and any other failure is thrown. */
export const ignoring =
  (...refusals: string[]) =>
  (error: unknown): undefined => {
    if (!(error instanceof SlackError && refusals.includes(error.refusal ?? ''))) throw error;
  };

/** The packages would print to the console, and at some levels whole payloads. */
const quiet = (): void => {};
export const noLogger: Logger = {
  debug: quiet,
  info: quiet,
  warn: quiet,
  error: quiet,
  setLevel: quiet,
  setName: quiet,
  getLevel: () => 'error' as LogLevel,
};

interface Settings {
  readonly api: WebApi;
  readonly url: string;
  readonly token: string;
  readonly stop: AbortSignal;
  readonly now: () => number;
}

/** Slack's Web API. No call is repeated here: a post that seemed to fail may have got through. */
export class Client {
  readonly options: WebClientOptions;
  readonly #settings: Settings;
  readonly #web: WebClient;
  /** The methods that are not to be called yet, and why. Slack limits each by itself. */
  readonly #held = new Map<string, { readonly until: number; readonly error: SlackError }>();

  constructor(settings: Settings) {
    const { api, url, token, stop } = settings;
    this.#settings = settings;
    this.options = {
      slackApiUrl: url,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      fetch(to, init) {
        // Node 20 may collect an `AbortSignal.timeout` that only `any` refers to, and then it never fires.
        const late = new AbortController();
        setTimeout(() => late.abort(), patience).unref();
        return fetch(to, { ...(init as RequestInit), signal: AbortSignal.any([stop, late.signal]) });
      },
    };
    this.#web = new api.WebClient(token, { ...this.options, logger: noLogger });
  }

  async call<Result = unknown>(method: string, args: Record<string, unknown> = {}): Promise<Result> {
    this.checkLimit(method);
    const began = performance.now();
    try {
      return (await this.#web.apiCall(method, args)) as Result;
    } catch (thrown) {
      const error = this.explain(thrown, method, 'SLACK_BOT_TOKEN', args.channel ?? args.users);
      // One that hangs is held too, or a round would wait for it once for every run.
      const wait = error.wait ?? (performance.now() - began > 0.9 * patience ? patience / 2 : 0);
      if (wait > 0) this.#held.set(method, { until: this.#settings.now() + wait, error });
      throw error;
    }
  }

  async *pages<Page>(method: string, args: Record<string, unknown>): AsyncIterable<Page> {
    let cursor: string | undefined;
    do {
      const page = await this.call<WebAPICallResult>(method, { limit: 200, ...args, cursor });
      yield page as Page;
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
  }

  checkLimit(method: string): void {
    const held = this.#held.get(method);
    if (held && held.until > this.#settings.now()) throw held.error;
  }

  /** It keeps no cause and quotes no response: a proxy's page of errors may repeat the token. */
  explain(thrown: unknown, method: string, variable: string, about?: unknown): SlackError {
    const { api } = this.#settings;
    if (thrown instanceof SlackError) return thrown;
    if (thrown instanceof api.WebAPIRateLimitedError) return limited(method, thrown.retryAfter * 1000);
    if (thrown instanceof api.WebAPIHTTPError)
      return new SlackError(`${method} failed with HTTP status ${thrown.statusCode}.`);
    if (thrown instanceof Error && thrown.message.startsWith('Retry header')) return limited(method, 60_000);
    if (!(thrown instanceof api.WebAPIPlatformError))
      return new SlackError(`${method} got no answer from ${new URL(this.#settings.url).host}.`);
    const { error: refusal, response_metadata: metadata } = thrown.data;
    if (!/^[a-z_]{1,60}$/.test(refusal))
      return new SlackError(`${method} got an answer that is not Slack's. Check SLACK_API_URL.`);
    if (refusal === 'ratelimited') return limited(method, (metadata?.retryAfter ?? 60) * 1000);
    if (tokenErrors.includes(refusal))
      return new SlackError(`the token in ${variable} is wrong or was revoked (${refusal}).`);
    if (outages.includes(refusal)) return new SlackError(`${method} failed (${refusal}).`);
    const where = typeof about === 'string' ? ` for ${about}` : '';
    const loss =
      method === 'conversations.replies' &&
      denials.includes(refusal) &&
      'A reply that is written there while no worker is connected may be missed.';
    const sentences = [`${method}${where} was refused (${refusal}).`, loss, advice[refusal]];
    return new SlackError(sentences.filter(Boolean).join(' '), { refusal });
  }
}

function limited(method: string, wait: number): SlackError {
  return new SlackError(`${method} is over its rate limit. Parley waits as long as Slack asks.`, { wait });
}
