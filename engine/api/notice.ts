import type { Json, JsonObject } from '../values/json.ts';
import type { Party } from '../values/party.ts';
import type { Resolution } from './entry.ts';
import type { FinalStatus, OpenRequest, RunError } from './run.ts';

/** What a hook hears unless it asks for other kinds. */
export type UsualNoticeKind = 'question' | 'note';

export type NoticeKind = UsualNoticeKind | 'task' | 'reminder' | 'closed' | 'incident' | 'finished';

/** Something that has happened in a run, for a hook to pass on or to act on. */
export type Notice<Kind extends NoticeKind = UsualNoticeKind> = {
  /** The same on every delivery. */
  readonly id: string;
  readonly run: string;
  readonly process: string;
  readonly at: string;
  /** The key that the run was started with. */
  readonly key?: string;
  /** What the run was started with. In `closed`, that of the call which completed the step goes over it. */
  readonly metadata?: JsonObject;
} & Extract<NoticeBody, { readonly type: Kind }>;

export type NoticeBody =
  /** A question is put, passed on or reassigned. */
  | { readonly type: 'question'; readonly request: OpenRequest }
  /** What a handler passed to `notify`. */
  | { readonly type: 'note'; readonly text: string }
  /** A task or choice that is no question opens to somebody outside, is passed on or is reassigned. */
  | { readonly type: 'task'; readonly request: OpenRequest }
  /** A question's `remindEvery` has passed, counted from when it was put, and it is still open. */
  | { readonly type: 'reminder'; readonly request: OpenRequest }
  | ClosedStep
  | { readonly type: 'incident'; readonly error: RunError }
  | {
      readonly type: 'finished';
      readonly status: FinalStatus;
      readonly end?: string;
      readonly error?: RunError;
    };

/**
 * A step is over, whoever did it. For a call, that is when the called process has come back. A sub-process, a
 * plain start or end event, and a call that is cut short have no such notice.
 */
export type ClosedStep = Pick<Resolution, 'choice' | 'names' | 'error' | 'reason'> & {
  readonly type: 'closed';
  readonly request: Pick<OpenRequest, 'id' | 'process' | 'element' | 'name' | 'lane' | 'extensions'>;
  /** `answered` is any step that was done. */
  readonly how: 'answered' | 'declined' | 'silent' | 'deadline' | 'withdrawn' | 'failed';
  readonly by?: Party;
  /** For a call: `{ end, output }`. */
  readonly output?: Json;
  readonly metadata?: JsonObject;
};

export interface LinkOptions {
  /** Whose word the answer will be; the one who was asked, if left out. Without an `id`, `link` throws. */
  readonly by?: Party;
  /** An ISO 8601 duration; 7 days if left out. */
  readonly expires?: string;
}

/** The `onNotice` of `work` or of a handlers module. For a question, a task or a reminder, `link` makes the address at which it is answered. */
export type NoticeHook<Kind extends NoticeKind = UsualNoticeKind> = (
  notice: Notice<Kind>,
  // Parley always gives `signal`. It is optional so that a program may call its own hook with `link` alone.
  tools: { readonly link: (options?: LinkOptions) => string; readonly signal?: AbortSignal },
) => void | Promise<void>;
