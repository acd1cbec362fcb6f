// Calls to GitHub's REST API, as its "Best practices for using the REST API" ask: one at a time, with a pause between
// many, conditional where they can be, and none while a rate limit lasts.

import { messageOf, ParleyError } from '../../values/errors.ts';
import { isObject, tryParseJson, type Json } from '../../values/json.ts';
import { clipped } from '../../values/wording.ts';
import { hour, minute } from '../../values/written-time.ts';
import { mostCommentsPerHour, Pace } from './pace.ts';

interface ClientOptions {
  /** Without a closing slash. */
  readonly url: string;
  readonly token: string;
  readonly now: () => number;
  readonly stop: AbortSignal;
}

interface Answer {
  readonly status: number;
  readonly headers: Headers;
  readonly body: Json | undefined;
}

export class GitHubError extends ParleyError {
  /** Set if GitHub has refused, so that asking again is no use until somebody has put something right. */
  readonly refusal: number | undefined;

  constructor(message: string, refusal?: number) {
    super('CHANNEL_FAILED', `GitHub: ${message}`);
    this.refusal = refusal;
  }
}

/** The call was not made. */
export class HeldBack extends GitHubError {
  constructor() {
    super(
      `further comments wait, as Parley has written ${mostCommentsPerHour} within an hour. Replies are still read.`,
    );
  }
}

/** GitHub itself gives a request up after 10 seconds. */
const longestCall = 15_000;

const advice: Readonly<Record<number, string>> = {
  401: ' GITHUB_TOKEN has expired, was revoked or is mistyped.',
  403: ' GITHUB_TOKEN needs to write to issues or pull requests, and the conversation must not be locked or full.',
  404: ' Either there is no such issue or pull request, or GITHUB_TOKEN may not see it.',
};

export class Client {
  readonly #options: ClientOptions;
  readonly #pace: Pace;
  #queue: Promise<unknown> = Promise.resolve();
  /** Until then every call fails at once, for this reason. */
  #closed: { readonly until: number; readonly error: GitHubError } | undefined;
  #failuresInARow = 0;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#pace = new Pace(options.now, options.stop);
  }

  /** `target` is a path, or an address that GitHub gave. It resolves for a status of 2xx, or 304. */
  async call(
    method: 'GET' | 'POST' | 'PATCH',
    target: string,
    given: { body?: object; etag?: string } = {},
  ): Promise<Answer> {
    const url = target.startsWith('/') ? this.#options.url + target : target;
    this.#checkOpen();
    if (method === 'POST' && !this.#pace.mayComment) throw new HeldBack();
    // Outside the queue, so that a write which waits its turn holds up no read.
    await this.#pace.wait(method === 'GET' ? 'read' : 'write');
    const done = this.#queue.then(async () => {
      this.#checkOpen();
      const about = `${method} ${new URL(url).pathname}`;
      const answer = await this.#fetch(method, url, given).catch((thrown: unknown) => {
        if (thrown instanceof GitHubError) throw thrown;
        const why = messageOf((thrown as Error).cause ?? thrown);
        throw this.#close(
          this.#backoff(1_000, minute),
          new GitHubError(`${this.#options.url} did not answer: ${why}`),
        );
      });
      if (method === 'POST' && answer.status < 300) this.#pace.noteComment();
      return this.#accept(about, answer);
    });
    this.#queue = done.catch(() => undefined);
    return done;
  }

  #checkOpen(): void {
    if (this.#closed && this.#options.now() < this.#closed.until) throw this.#closed.error;
  }

  /** A repository that was renamed redirects. `fetch` would follow that to any host, and turn a POST into a GET. */
  async #fetch(
    method: string,
    first: string,
    { body, etag }: { body?: object; etag?: string },
  ): Promise<Answer> {
    const { url: base, token, stop } = this.#options;
    const headers = {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${token}`,
      'user-agent': 'parley-bpmn',
      'x-github-api-version': '2022-11-28',
      ...(body && { 'content-type': 'application/json' }),
      ...(etag !== undefined && { 'if-none-match': etag }),
    };
    stop.throwIfAborted();
    const controller = new AbortController();
    const giveUp = (): void =>
      controller.abort(new Error(`it was given up after at most ${longestCall / 1000} s`));
    const timer = setTimeout(giveUp, longestCall);
    stop.addEventListener('abort', giveUp);
    try {
      for (let url = new URL(first), hops = 0; ; hops++) {
        if (url.origin !== new URL(base).origin)
          throw new GitHubError(
            `expected an address at ${base}, but was sent to ${url.origin}, which gets no token.`,
            421,
          );
        const { signal } = controller;
        const response = await fetch(url, {
          method,
          headers,
          body: JSON.stringify(body),
          redirect: 'manual',
          signal,
        });
        const text = await response.text();
        const location = [301, 302, 307, 308].includes(response.status) && response.headers.get('location');
        if (!location || hops === 5)
          return { status: response.status, headers: response.headers, body: tryParseJson(text) };
        url = new URL(location, url);
      }
    } finally {
      clearTimeout(timer);
      stop.removeEventListener('abort', giveUp);
    }
  }

  #accept(about: string, answer: Answer): Answer {
    const { status, headers, body } = answer;
    const said = isObject(body) && typeof body.message === 'string' ? clipped(body.message, 200) : '';
    const wait = this.#waitAskedBy(headers);
    const limit = (): GitHubError =>
      new GitHubError('its rate limit is reached. Parley waits until that is over.');
    if (status < 300 || status === 304) {
      this.#failuresInARow = 0;
      // The call that uses up the limit still succeeds.
      if (wait !== undefined) this.#close(wait, limit());
      return answer;
    }
    if (status === 429 || (status === 403 && (wait !== undefined || /rate limit|abuse/i.test(said))))
      throw this.#close(wait ?? this.#backoff(minute, hour), limit());
    // Content that is made too quickly is refused as invalid.
    if (status === 422 && /too quickly/.test(JSON.stringify(body)))
      throw this.#close(this.#backoff(minute, hour), limit());
    const found = `expected ${about} to succeed, but found ${status}${said && ` (${said})`}.${advice[status] ?? ''}`;
    if (status >= 500 || status === 408)
      throw this.#close(wait ?? this.#backoff(1_000, minute), new GitHubError(found));
    const error = new GitHubError(found, status);
    throw status === 401 ? this.#close(this.#backoff(2_000, 10 * minute), error) : error;
  }

  /** In milliseconds. The reset is counted from GitHub's own clock, as this machine's may differ. */
  #waitAskedBy(headers: Headers): number | undefined {
    const [after, reset] = ['retry-after', 'x-ratelimit-reset'].map(
      (name) => 1000 * Number(headers.get(name) ?? NaN),
    );
    const there = Date.parse(headers.get('date') ?? '') || this.#options.now();
    const waits = [after!, headers.get('x-ratelimit-remaining') === '0' ? reset! - there : NaN].filter(
      Number.isFinite,
    );
    return waits.length > 0 ? Math.max(1_000, ...waits) : undefined;
  }

  #backoff(first: number, longest: number): number {
    return Math.min(first * 2 ** this.#failuresInARow++, longest);
  }

  #close(milliseconds: number, error: GitHubError): GitHubError {
    this.#closed = { until: this.#options.now() + milliseconds, error };
    return error;
  }
}
