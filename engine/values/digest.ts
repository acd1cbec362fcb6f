import { createHash } from 'node:crypto';

/** 132 bits, so that no two texts share one, and any text fits in an index. Stores keep these. */
export function digest(...parts: readonly (string | undefined)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 22);
}

/** By which a journal's header fixes a diagram, a decision or a schema. */
export function sourceHash(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
