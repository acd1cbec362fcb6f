import type { Entry } from '../api/entry.ts';
import { isClosing } from './request-history.ts';
import { callOfPath, elementIn, ownerIn, pathIn, pathsAround } from './request-id.ts';
import type { Json } from '../values/json.ts';

export interface CallReturn {
  /** Of the entry with which the call came back. */
  readonly seq: number;
  /** The request that entered the call. */
  readonly request: string;
  readonly returned: { readonly node: string; readonly end: string; readonly output: Json | undefined };
}

/** A called process that has reached an end, and may still have other tokens. */
interface Ending extends CallReturn {
  seq: number;
  readonly isOnSidePath: boolean;
  /** An error, or something outside the call, closed the latest of its requests. */
  isCutShort: boolean;
}

/** Reads from a journal which calls have come back, each with the end that its caller sees. */
export class CallReturns {
  /** By the path of the called instance. */
  readonly #endings = new Map<string, Ending>();
  /** For each end that is about to write its record, whether it is on a side path. */
  readonly #records = new Map<string, boolean>();
  /** The request whose resolution led to the withdrawals that follow it. */
  #cause = '';

  add(entry: Entry): void {
    if (entry.type === 'opened' && entry.kind === 'record')
      this.#records.set(entry.request, entry.isOnSidePath === true);
    if (entry.type === 'stopped') this.#cause = '';
    if (!isClosing(entry)) return;
    if (entry.type !== 'withdrawn') this.#cause = entry.request;
    if (entry.type === 'resolved' && !entry.error) this.#noteEnd(entry.request, entry.output, entry.seq);
    this.#records.delete(entry.request);
    for (const path of pathsAround(entry.request)) {
      const ending = this.#endings.get(path);
      if (ending === undefined) continue;
      ending.seq = entry.seq;
      if (entry.type === 'withdrawn') ending.isCutShort ||= !this.#cause.startsWith(path);
      else ending.isCutShort = entry.type === 'resolved' && entry.error !== undefined;
    }
  }

  #noteEnd(request: string, output: Json | undefined, seq: number): void {
    const [isOnSidePath, node, path] = [this.#records.get(request), ownerIn(request), pathIn(request)];
    if (isOnSidePath === undefined || node === undefined) return;
    if (isOnSidePath && this.#endings.get(path)?.isOnSidePath === false) return;
    const returned = { node, end: elementIn(request), output };
    this.#endings.set(path, { seq, request: callOfPath(path), returned, isOnSidePath, isCutShort: false });
  }

  /** The calls in which none of these requests lies. Each is given once. */
  take(open: Iterable<string>): CallReturn[] {
    const running = new Set([...open].flatMap(pathsAround));
    const over = [...this.#endings].filter(([path]) => !running.has(path));
    for (const [path] of over) this.#endings.delete(path);
    return over.map(([, ending]) => ending).filter(({ isCutShort }) => !isCutShort);
  }
}
