import { once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { Approval, ApprovalQuestion, ToolCall } from '../../api/approval.ts';
import type { Parley } from '../../api/parley.ts';
import { isFinal, type Run } from '../../api/run.ts';
import type { ErrorCode, ParleyError } from '../../values/errors.ts';
import { isObject, type Json } from '../../values/json.ts';
import { pause } from '../../values/pause.ts';
import { callersFields, putCall, type PutCall } from './approval-question.ts';
import { approvalOf } from './approval-verdict.ts';

const discussion = 'Process_HumanAgentDiscussion';
const nudgeMilliseconds = 1_000;

/**
 * Puts a tool call to a person, and waits for the discussion to end. The same call with the same arguments
 * is the same discussion, also after a restart.
 */
export async function approveToolCall(
  parley: Parley,
  call: ToolCall,
  question: ApprovalQuestion,
): Promise<Approval> {
  const [approval] = await approveEach(parley, [{ call }], question);
  return approval!;
}

export interface PendingCall {
  readonly call: ToolCall;
  /** False where the framework could not run the tool on other arguments. */
  readonly takesEdits?: boolean;
}

/** Asks about all the calls at once. If one of them throws, none is waited for any longer. */
export async function approveEach(
  parley: Parley,
  pending: readonly PendingCall[],
  question: ApprovalQuestion,
): Promise<Approval[]> {
  const calls = pending.map(({ call, takesEdits = true }) =>
    putCall(call, takesEdits ? question : { ...question, editable: false }),
  );
  if (calls.length === 0) return [];
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, question.signal ?? []].flat());
  async function approve(call: PutCall): Promise<Approval> {
    signal.throwIfAborted();
    const { id, status } = await startOrFind(parley, call);
    if (!isFinal(status)) await untilFinished(parley, id, signal);
    return approvalOf(await parley.get(id), await parley.journal(id), call);
  }
  try {
    return await Promise.all(calls.map(approve));
  } finally {
    over.abort();
  }
}

async function startOrFind(parley: Parley, { key, discussionInput }: PutCall): Promise<Run> {
  try {
    return await parley.start(discussion, { key, input: discussionInput });
  } catch (error) {
    if (!hasCode(error, 'KEY_REUSED')) throw error;
    // After a restart the caller may word its part otherwise. All the rest has to be what is asked now.
    const run = error.details.run!;
    const [first] = await parley.journal(run);
    const isSame =
      first?.type === 'started' && isDeepStrictEqual(fixedPartOf(first.input), fixedPartOf(discussionInput));
    if (!isSame) throw error;
    return parley.next(run);
  }
}

function fixedPartOf(input: Json): unknown {
  const fields = Object.entries(isObject(input) ? input : {}).filter(
    ([field]) => !callersFields.includes(field),
  );
  // As a store would give it back, with no field that is undefined.
  return JSON.parse(JSON.stringify(Object.fromEntries(fields)));
}

async function untilFinished(parley: Parley, id: string, stop: AbortSignal): Promise<void> {
  const over = new AbortController();
  const signal = AbortSignal.any([stop, over.signal]);
  // There may be no worker to fire the deadline, or to judge a reply whose sender died. It throws once Parley closes.
  async function keepMoving(): Promise<void> {
    await pause(nudgeMilliseconds, signal);
    while (!signal.aborted) {
      await parley.next(id).catch(unlessOutage);
      await pause(nudgeMilliseconds, signal);
    }
  }
  const unsubscribe = parley.subscribe(id, ({ type }) => {
    if (type === 'finished') over.abort();
  });
  try {
    await Promise.race([once(signal, 'abort'), keepMoving()]);
  } finally {
    unsubscribe();
    over.abort();
  }
  stop.throwIfAborted();
}

/** A wait of days has to outlast a restart of the database. */
function unlessOutage(error: unknown): void {
  if (!hasCode(error, 'STORE_UNAVAILABLE')) throw error;
}

/** By its field alone, as the `Parley` may come from another copy of this package. */
function hasCode(error: unknown, code: ErrorCode): error is ParleyError {
  return error instanceof Error && 'code' in error && error.code === code;
}
