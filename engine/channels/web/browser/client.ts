import { BoundedMap } from '../../../values/collections.ts';
import { capitalized } from '../../../values/wording.ts';
import type { Failure, FailureCode } from '../views.ts';
import { h } from './dom.ts';
import { refreshTimes } from './words.ts';

class ApiError extends Error {
  readonly code: FailureCode | 'OFFLINE';

  constructor(code: ApiError['code'], message: string) {
    super(capitalized(message));
    this.code = code;
  }
}

export function hasCode(thrown: unknown, ...codes: readonly ApiError['code'][]): thrown is ApiError {
  return thrown instanceof ApiError && codes.includes(thrown.code);
}

export function runPath(run: string): string {
  return `/runs/${encodeURIComponent(run)}`;
}

export function requestPath(run: string, request: string): string {
  return `${runPath(run)}/request?id=${encodeURIComponent(request)}`;
}

const mostRemembered = 50;
const patienceMilliseconds = 30_000;

export class Client {
  readonly #credential: string;
  readonly #latest = new BoundedMap<string, { readonly tag: string; readonly value: unknown }>(
    mostRemembered,
  );

  constructor(credential: string) {
    // A header cannot carry every character that may be pasted; the server refuses what is left.
    this.#credential = credential.replace(/[^!-~]/g, '');
  }

  /** The very same object as last time, if nothing has changed. */
  async get<Value>(path: string): Promise<Value> {
    const known = this.#latest.get(path);
    const { response, value } = await this.#fetch(path, known ? { 'If-None-Match': known.tag } : {});
    if (known && response.status === 304) return known.value as Value;
    this.#latest.set(path, { tag: response.headers.get('ETag') ?? '', value });
    return value as Value;
  }

  async post<Value>(path: string, body: object): Promise<Value> {
    return (await this.#fetch(path, { 'Content-Type': 'application/json' }, JSON.stringify(body)))
      .value as Value;
  }

  async #fetch(
    path: string,
    headers: Record<string, string>,
    body?: string,
  ): Promise<{ response: Response; value: unknown }> {
    let response: Response;
    let value: unknown;
    try {
      response = await fetch(`/api${path}`, {
        ...(body !== undefined && { method: 'POST', body }),
        headers: { ...headers, Authorization: `Bearer ${this.#credential}` },
        signal: AbortSignal.timeout(patienceMilliseconds),
      });
      value = response.status === 304 ? undefined : await response.json();
    } catch {
      throw new ApiError('OFFLINE', 'The server cannot be reached.');
    }
    if (response.status < 400) return { response, value };
    const {
      code = 'UNEXPECTED',
      message = response.statusText,
      reason,
    } = (value as Partial<Failure>).error ?? {};
    throw new ApiError(code, reason ?? message);
  }
}

const pollMilliseconds = 1_000;
/** A page that takes the server long, such as a search of very many runs, asks less often. */
const restPerWork = 4;
const longestRestMilliseconds = 30_000;

/**
 * Runs `refresh` now, and each second while the page is in view, never twice at once. It goes on through
 * failures, which are shown meanwhile. Returns a way to have it run at once.
 */
export function keepLive(refresh: () => Promise<void>): () => void {
  const trouble = h('p', { class: 'trouble', role: 'status' });
  document.body.append(trouble);
  let wake = (): void => {};
  let isWanted = true;
  const now = (): void => {
    isWanted = true;
    wake();
  };
  async function loop(): Promise<never> {
    for (;;) {
      const began = performance.now();
      if (isWanted || !document.hidden) {
        isWanted = false;
        const problem = await refresh().then(() => '', troubleIn);
        if (trouble.textContent !== problem) trouble.textContent = problem;
        refreshTimes();
      }
      if (isWanted) continue;
      const rest = Math.min(restPerWork * (performance.now() - began), longestRestMilliseconds);
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, Math.max(pollMilliseconds, rest));
      });
    }
  }
  document.addEventListener('visibilitychange', now);
  void loop();
  return now;
}

function troubleIn(thrown: unknown): string {
  if (hasCode(thrown, 'UNAUTHORIZED', 'EXPIRED')) return `${thrown.message} Reload the page to sign in.`;
  if (hasCode(thrown, 'OFFLINE')) return `${thrown.message} Trying again…`;
  return thrown instanceof Error ? thrown.message : String(thrown);
}
