import type { Engine } from '../../api/engine.ts';
import type { Threads } from '../../present/posting/threads.ts';
import type { Client } from './client.ts';
import type { Conversations } from './conversations.ts';

/** What the parts that take replies from one Slack workspace share. */
export interface Workspace {
  readonly engine: Engine;
  readonly client: Client;
  readonly conversations: Conversations;
  readonly threads: Threads;
  /** For a failure that the work goes on after. */
  readonly onError: (error: unknown) => void;
}
