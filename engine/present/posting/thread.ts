import type { OpenRequest, Passing } from '../../api/run.ts';
import type { Party } from '../../values/party.ts';
import type { Sent } from './service.ts';

/** What one channel has posted, or is about to, for a question and its follow-ups. The store keeps it. */
export interface Thread {
  readonly key: string;
  readonly run: string;
  /** The `seq` of the entry that asked its first question. */
  readonly first: number;
  readonly posts: readonly Post[];
  /** The worker that is talking to the service about it. Another takes over only if that one is dead. */
  readonly holder?: string;
  /** Since when its messages have said all that there is to say. */
  readonly doneAt?: number;
}

interface AnyPost {
  readonly mark: string;
  readonly place: string;
  /** The `seq` of the entry that asked the question. Unlike a request's id, it outlasts a migration. */
  readonly asked: number;
  readonly account?: string;
  /** Stored before it is sent. Without `sent`, it may or may not be there. */
  readonly isBegun?: true;
  readonly sent?: Sent;
}

export interface QuestionPost extends AnyPost {
  readonly kind: 'question';
  readonly request: string;
  /** Reminders up to this entry came before it. */
  readonly since: number;
  readonly name: string;
  readonly to?: Party;
  readonly passed?: Passing;
  /** `audienceOf` the request. */
  readonly audience: readonly string[];
  /** As they were when it was posted, for its message to name. */
  readonly candidates?: Pick<OpenRequest, 'candidateUsers' | 'candidateGroups' | 'lane'>;
  /** What its message is to say became of it, and what it does say. */
  readonly outcome?: string;
  readonly shown?: string;
}

interface RemarkPost extends AnyPost {
  readonly kind: 'reminder' | 'note';
  /** What gave rise to it, so that nothing does twice. */
  readonly cause: string;
  readonly text: string;
}

export type Post = QuestionPost | RemarkPost;

/** A question's post, with the thread that it is in. */
export interface PostedQuestion {
  readonly thread: Thread;
  readonly post: QuestionPost;
}

export function questionsIn({ posts }: Thread): QuestionPost[] {
  return posts.filter((post) => post.kind === 'question');
}

export function hasNote({ posts }: Thread, cause: string): boolean {
  return posts.some((post) => post.kind === 'note' && post.cause === cause);
}

/** The first post that has to be sent or changed. */
export function nextToSend({ posts }: Thread): Post | undefined {
  return posts.find((post) => !post.sent || (post.kind === 'question' && post.shown !== post.outcome));
}

export function withPost(
  thread: Thread,
  mark: string,
  change: Partial<Pick<QuestionPost, 'isBegun' | 'sent' | 'shown'>>,
): Thread {
  return {
    ...thread,
    posts: thread.posts.map((post) => (post.mark === mark ? { ...post, ...change } : post)),
  };
}

const mostRemarksKept = 20;

/** Old remarks are forgotten, or a question that is reminded of for a year would outgrow its record. */
export function withRemark(thread: Thread, remark: RemarkPost): Thread {
  const alike = thread.posts.filter((post): post is RemarkPost => post.kind === remark.kind);
  if (alike.some(({ cause }) => cause === remark.cause)) return thread;
  const old: readonly Post[] = alike.slice(0, -mostRemarksKept).filter(({ sent }) => sent);
  return {
    ...thread,
    doneAt: undefined,
    posts: [...thread.posts.filter((post) => !old.includes(post)), remark],
  };
}
