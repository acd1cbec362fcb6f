import type { DecisionStore } from './decisions.ts';
import type { JournalStore, SourceStore } from './journals.ts';
import type { RunListings } from './listings.ts';
import type { MessageStore } from './messages.ts';
import type { Outbox } from './outbox.ts';
import type { WorkQueue } from './queue.ts';
import type { ValueStore } from './values.ts';

/**
 * One back end serves every part, so that a single commit can append to a journal, queue the run, take a
 * message and note what is to be announced. Failures are `ParleyError`s with a `STORE_…` or `NEWER_FORMAT` code.
 */
export interface Store extends JournalStore, SourceStore, RunListings, WorkQueue, Outbox {
  readonly decisions: DecisionStore;
  readonly messages: MessageStore;
  readonly values: ValueStore;
  close(): Promise<void>;
}
