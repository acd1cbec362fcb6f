// What a channel that posts questions, such as Slack or GitHub, has to supply. `Postings` does the rest.

import type { OpenRequest } from '../../api/run.ts';
import type { Party } from '../../values/party.ts';
import type { PostTo } from '../../values/question.ts';

/** Each method rejects if the service fails, and has to end by itself, or when the channel stops. It is tried again. */
export interface PostingService {
  readonly name: keyof PostTo;
  /** Where a question goes, in the service's own terms. With none it is not posted, and stays open to other channels. */
  placeFor(aim: Aim): string | undefined;
  send(message: Message): Promise<Sent>;
  /** Whether this failure of `send` shows that there is nothing to `find`. */
  wasNotSent?(error: unknown): boolean;
  /** Looks for a message whose sending was begun, and may have got through: Parley's own, with this `mark`. */
  find(message: Message): Promise<Sent | undefined>;
  /** Has a question's message show its `outcome`. A message that somebody has deleted is no failure. */
  change(message: Message, sent: Sent): Promise<void>;
}

export interface Aim {
  readonly run: string;
  readonly request: OpenRequest;
  /** The person whom it asks by name, and their account with this service. */
  readonly to?: Party;
  readonly account?: string;
  /** Its `postTo` for this service. */
  readonly wanted?: string;
  /** `wanted` may come from a remote caller, who must not reach all that the channel's token can. */
  readonly isRemote: boolean;
}

export interface Sent {
  /** The service's id for the message. */
  readonly ref: string;
  /** Whatever else the service needs to have kept, such as the id of the conversation or of the author. */
  readonly detail?: string;
}

/** All its text is plain, and the service has to escape it. */
export interface Message {
  /** A `question` may be a follow-up, or one that was passed on. A `note` tells somebody what came of their reply. */
  readonly kind: 'question' | 'reminder' | 'note';
  /** The key of its thread. */
  readonly thread: string;
  readonly run: string;
  readonly place: string;
  /** The thread's first message at this place, unless this is it. */
  readonly under?: Sent;
  /** Random, of letters, digits and hyphens. It goes with the message, for `find`. */
  readonly mark: string;
  /** The `mark` of the question that it is, or is about. A button has to name this and the `thread`. */
  readonly question: string;
  /** That question: enough for `requestText` and `offerOf`. */
  readonly request: OpenRequest;
  /** The account of the person whom it is for, from `people`. It is the only one to be mentioned. */
  readonly account?: string;
  /** Of a reminder or a note. */
  readonly text?: string;
  /** Of a question that no longer takes a reply: what became of it. */
  readonly outcome?: string;
}
