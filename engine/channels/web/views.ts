// What the server and the report hand to the browser.

import type { Entry } from '../../api/entry.ts';
import type { OpenRequest, Passing, RunError, Sequel } from '../../api/run.ts';
import type { ReportContent } from '../../api/web.ts';
import type { Closing } from '../../journal/request-history.ts';
import type { EarlierReply } from '../../present/earlier-reply.ts';
import type { ErrorCode } from '../../values/errors.ts';
import type { Json } from '../../values/json.ts';
import type { Party } from '../../values/party.ts';

export type FailureCode =
  | ErrorCode
  // Only over HTTP
  /** The credential is missing, wrong or revoked. */
  | 'UNAUTHORIZED'
  /** The credential is past its time. */
  | 'EXPIRED'
  /** The request's `Host` names another site. */
  | 'WRONG_HOST'
  /** The request's `Origin` names another site. */
  | 'WRONG_ORIGIN'
  /** There is no such route. */
  | 'NOT_FOUND'
  /** The sign-in provider failed, or is set up wrongly. */
  | 'PROVIDER_FAILED'
  /** The server has a fault. Its standard error says more. */
  | 'UNEXPECTED';

export interface Failure {
  readonly error: {
    readonly code: FailureCode;
    readonly message: string;
    /** For a refused answer: the message without its place in the diagram. */
    readonly reason?: string;
  };
}

/** A sign-in that has begun. The tab keeps `attempt`, and goes to `address`. */
export interface SignInAttempt {
  readonly attempt: string;
  readonly address: string;
  /** Where the provider sends people back to. */
  readonly origin: string;
}

export interface InboxItem {
  readonly run: string;
  /** The name of the process that the run was started in. */
  readonly processName: string;
  /** The run's, unless the request's title says the same. */
  readonly subject?: string;
  readonly request: OpenRequest;
  /** On a run's last item: how many more of its requests are left out. */
  readonly more?: number;
}

export interface Inbox {
  readonly items: readonly InboxItem[];
  /** Where it is asked for: the requests on this page and those after it. */
  readonly total?: number;
  /** There are runs that `total` has not looked at. */
  readonly isTotalPartial?: true;
  readonly next?: string;
}

/** One request: `request` while it is open, `closed` afterwards. */
export interface RequestStatus {
  readonly request?: OpenRequest;
  /** For an open follow-up: what the caller entered in the reply that it follows. */
  readonly earlier?: EarlierReply;
  readonly closed?: Closing;
  /** What came of a question's reply, or of its silence. */
  readonly sequel?: Pick<Sequel, 'kind' | 'text'>;
  /** The run is still working on what the closing set off, or this was a vote and the group has yet to decide. */
  readonly busy?: true;
  /** The question that the same step has put since. */
  readonly followUp?: OpenRequest;
}

export interface LinkView extends Omit<RequestStatus, 'followUp'> {
  readonly by: Party;
  readonly expires: string;
  /** The run's title or key, for a task or a choice. A question shows only what its asker chose. */
  readonly subject?: string;
  /** The same step has since put a question that this link does not open. */
  readonly hasFurtherQuestion?: true;
  /** Somebody else has the request now, so the view has nothing more of it. */
  readonly passed?: Omit<Passing, 'reason'>;
}

export interface Part {
  readonly id: string;
  /** Its id in the picture's XML, which differs where the id is not ASCII. */
  readonly drawnAs: string;
  readonly kind: 'step' | 'flow';
  readonly name: string;
  /** In any instance of its process. */
  readonly passed: boolean;
  /** A token has reached it, and none has passed it. */
  readonly reached?: true;
  /** The sub-process that is under way while it waits. */
  readonly within?: string;
  readonly callee?: string;
  /** For a flow: the name of the step that it leaves. */
  readonly from?: string;
}

export interface Picture {
  readonly process: string;
  readonly name: string;
  /** With one diagram that shows this process first. Absent if the process cannot be laid out. */
  readonly xml?: string;
  readonly parts: readonly Part[];
}

export interface Line {
  readonly seq: number;
  readonly at: string;
  readonly type: Entry['type'];
  readonly text: string;
  /** What the entry carries, which the sentence leaves out. */
  readonly data?: Json;
  /** Book-keeping that a reader can do without. */
  readonly minor: boolean;
}

/** Something that was put to somebody, or that came back. */
export interface Turn {
  readonly kind: 'question' | 'reply' | 'silence' | 'note' | 'settled' | 'unsettled';
  readonly at: string;
  readonly heading: string;
  readonly text: string;
}

export interface Place {
  readonly process: string;
  /** Of the process instance. */
  readonly path: string;
  readonly element: string;
  readonly state: 'waiting' | 'fault';
}

/** One time that a process was started or called. */
export interface InstancePath {
  readonly process: string;
  readonly path: string;
  readonly caller?: { readonly path: string; readonly element: string };
  /** Steps and flows. */
  readonly passed: readonly string[];
  /** The steps that the latest token to reach them has not passed. */
  readonly reached: readonly string[];
}

export interface Fault {
  /** None if it has ended the run. */
  readonly request?: string;
  /** The step's name. */
  readonly step: string;
  readonly error: RunError;
  /** Set if it was retried, and no program has taken it up since. */
  readonly retriedAt?: string;
}

export interface Story {
  readonly pictures: readonly Picture[];
  /** Where tokens are now, with the sub-processes and call activities that led there. */
  readonly places: readonly Place[];
  readonly instances: readonly InstancePath[];
  readonly faults: readonly Fault[];
  readonly lines: readonly Line[];
  readonly exchange: readonly Turn[];
  /** Where only the latest were asked for: how many lines and turns come before them. */
  readonly earlier?: { readonly lines: number; readonly turns: number };
}

export interface RunStory extends Story {
  /** What the reader may do to the run now. */
  readonly allowed: readonly ('retry' | 'cancel')[];
}

export type Report = Story & Omit<ReportContent, 'traces' | 'journal' | 'sequels'>;
