import { createHash } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';

export interface StoredComment {
  id: number;
  place: string;
  body: string;
  user: { login: string; type: string };
  created_at: string;
  updated_at: string;
  performed_via_github_app: object | null;
}

export interface Call {
  method: string;
  path: string;
  body?: string;
  status?: number;
}

/** `hang` never answers, and `drop` cuts the connection. With `isDone`, the call has its effect first. */
export type Fault = { isDone?: boolean } & (
  { hang: true } | { drop: true } | { status: number; message?: string; headers?: Record<string, string> }
);

/**
 * GitHub's issue comments on loopback, with ETags, pages and the size limit. Every issue exists. The token is that of
 * `login`; like a workflow's, a bot's may not ask who it is. Its clock starts at `start`, and each write takes a second.
 */
export async function standInForGitHub({ login = 'github-actions[bot]', start = Date.now() } = {}) {
  const usual = 'acme/shop#7';
  const comments: StoredComment[] = [];
  const calls: Call[] = [];
  const faults: { method: string; fault: Fault; times: number }[] = [];
  let [time, lastId] = [start, 1000];
  const stamp = () => new Date((time += 1000)).toISOString().replace(/\.\d+/, '');

  function add(author: string, body: string, place = usual): StoredComment {
    const [user, at] = [{ login: author, type: author.endsWith('[bot]') ? 'Bot' : 'User' }, stamp()];
    comments.push({
      id: ++lastId,
      place,
      body,
      user,
      created_at: at,
      updated_at: at,
      performed_via_github_app: null,
    });
    return comments.at(-1)!;
  }
  const edit = (comment: StoredComment, body: string) =>
    Object.assign(comment, { body, updated_at: stamp() });

  function answer(
    { method, path, body = '' }: Call,
    etag: string | undefined,
  ): [number, unknown?, Record<string, string>?] {
    const address = new URL(path, url);
    if (address.pathname === '/user')
      return login.endsWith('[bot]')
        ? [403, { message: 'Resource not accessible by integration' }]
        : [200, { login }];
    const [, repository, number, id] =
      /^\/repos\/(.+)\/issues\/(?:(\d+)\/comments|comments\/(\d+))$/.exec(address.pathname) ?? [];
    if (body.length > 65_536) return [422, { message: 'Validation Failed' }];
    const place = `${repository}#${number}`;
    if (method === 'POST' && number) return [201, add(login, body, place)];
    const changed = method === 'PATCH' && comments.find((comment) => String(comment.id) === id);
    if (changed) return [200, edit(changed, body)];
    if (method !== 'GET' || !number) return [404, { message: 'Not Found' }];
    const [size, page] = [
      Number(address.searchParams.get('per_page') ?? 30),
      Number(address.searchParams.get('page') ?? 1),
    ];
    const all = comments.filter((comment) => comment.place === place);
    const shown = all.slice((page - 1) * size, page * size);
    const tag = `W/"${createHash('sha256').update(JSON.stringify(shown)).digest('hex')}"`;
    if (tag === etag) return [304];
    address.searchParams.set('page', String(page + 1));
    return [200, shown, { etag: tag, ...(all.length > page * size && { link: `<${address}>; rel="next"` }) }];
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const sent = await text(request).catch(() => '');
    const call: Call = {
      method: request.method!,
      path: request.url!,
      body: sent ? JSON.parse(sent).body : undefined,
    };
    const send = (status: number, json?: unknown, headers = {}) => {
      call.status = status;
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(json));
    };
    calls.push(call);
    if (request.headers.authorization !== `Bearer ${env.GITHUB_TOKEN}`)
      return send(401, { message: 'Bad credentials' });
    const planned = faults.find(({ method, times }) => times > 0 && [call.method, '*'].includes(method));
    if (!planned) return send(...answer(call, request.headers['if-none-match']));
    const { fault } = planned;
    planned.times--;
    if (fault.isDone) answer(call, undefined);
    if ('drop' in fault) response.destroy();
    if ('status' in fault) send(fault.status, { message: fault.message ?? 'Failed' }, fault.headers);
  }
  const server = createServer((request, response) => void serve(request, response));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = { GITHUB_API_URL: url, GITHUB_TOKEN: 'token-for-the-stand-in' };
  const own = () =>
    comments.filter(({ body, user }) => user.login === login && body.startsWith('<!-- parley'));

  return {
    place: usual,
    env,
    comments,
    calls,
    /** Parley's. */
    own,
    /** Somebody comments. */
    add,
    edit,
    /** The next calls of this method, or with `*` of any, go wrong. */
    fail: (method: string, fault: Fault, times = 1) => void faults.push({ method, fault, times }),
    mend: () => void faults.splice(0),
    /** Waits for a comment of Parley's that has all of these texts. */
    shows: (...texts: string[]) =>
      vi.waitFor(
        () => {
          const found = own().find(({ body }) => texts.every((each) => body.includes(each)));
          if (!found)
            throw new Error(
              `expected ${texts.join(', ')} in:\n${own()
                .map(({ body }) => body)
                .join('\n=====\n')}`,
            );
          return found;
        },
        { timeout: 60_000, interval: 20 },
      ),
  };
}

/** What people call the question in this comment. */
export const tagIn = ({ body }: { body: string }) => /Q-[\dA-F]{5}/.exec(body)![0];
