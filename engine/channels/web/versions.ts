import { createHash, randomUUID } from 'node:crypto';
import type { Engine } from '../../api/engine.ts';
import type { Member } from '../../values/audience.ts';

/** Makes an ETag from a route's `version`, so that a poll which finds nothing new builds no body. */
export class Tags {
  /** A server with other handlers or roles shows the same run otherwise. */
  readonly #server = randomUUID();

  of(version: string, member: Member, address: string): string {
    const parts = JSON.stringify([this.#server, version, member, address]);
    return `"${createHash('sha256').update(parts).digest('base64url')}"`;
  }
}

/** Whether the header `If-None-Match` has the tag. A proxy that compresses may have marked it as weak. */
export function isAmong(tag: string, header = ''): boolean {
  return header.split(',').some((each) => each.trim().replace(/^W\//, '') === tag);
}

/** For what follows from a run's journal, which only grows. */
export async function versionOfRun({ engine, run }: { engine: Engine; run: string }): Promise<string> {
  return String(await engine.lastSeq(run));
}
