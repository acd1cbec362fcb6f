import type { Party } from '../values/party.ts';
import type { RememberedDecision } from './decisions.ts';
import type { OpenRequest, Run } from './run.ts';

/** `read` is any look at a run or at a decision that it made, also in a list. `complete` includes answering. */
export type Action =
  | 'read'
  | 'start'
  | 'complete'
  | 'pass'
  | 'send'
  | 'publish'
  | 'retry'
  | 'cancel'
  | 'update'
  | 'fork'
  | 'migrate'
  | 'withdrawDecision';

/** What somebody is about to do. */
export interface Attempt {
  readonly by: Party;
  /** The roles that `by` holds, as `roles` or their sign-in names them. */
  readonly roles: readonly string[];
  readonly action: Action;
  /** Absent for `publish`, and for a decision whose run has been pruned. */
  readonly process?: string;
  /** Absent where `process` is, and for `start`. */
  readonly run?: Run;
  /** The request that is to be completed or passed on, if it is open. */
  readonly request?: OpenRequest;
  /** The remembered decision that is to be read or withdrawn. */
  readonly decision?: RememberedDecision;
  /** For `pass`: who is to have it. */
  readonly to?: Party;
}

export type Authorize = (attempt: Attempt) => boolean | Promise<boolean>;

/** One person's accounts: a Slack member id, a GitHub login, an email address. */
export interface Accounts {
  readonly slack?: string;
  readonly github?: string;
  readonly email?: string;
}

/** Who is who, for channels. */
export interface People {
  /** The person whom `people` gives this account. Letter case, and an `@` before it, do not count. */
  withAccount(service: keyof Accounts, account: string): Party | undefined;
  accountsOf(party: Party): Accounts;
}
