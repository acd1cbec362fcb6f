import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { Rejection } from './failures.ts';

const maxBodyBytes = 2 * 2 ** 20;

const limit = bodyLimit({
  maxSize: maxBodyBytes,
  onError(c) {
    // What is left of the body stays unread, so the connection cannot carry another request.
    c.header('Connection', 'close');
    throw new Rejection(
      'LIMIT_EXCEEDED',
      `the body is larger than the limit of ${maxBodyBytes / 2 ** 20} MiB.`,
    );
  },
});

export async function limitBody(c: Context): Promise<void> {
  // Hono copies a request that gives no length, and Node's Request cannot copy the server's stand-in for one.
  if (c.req.header('Content-Length') === undefined) c.req.raw = c.req.raw.clone();
  await limit(c, async () => {});
}
