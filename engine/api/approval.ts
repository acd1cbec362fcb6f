import type { Json, JsonObject } from '../values/json.ts';
import type { Party } from '../values/party.ts';

export interface ToolCall {
  /** Tells this call from every other in the store, or in its `scope`. */
  readonly id: string;
  readonly name: string;
  /** The arguments, which have to be JSON. */
  readonly input: unknown;
}

export interface ApprovalQuestion {
  /** A person. Without an id, any person may answer. */
  readonly askedOf: Party;
  /** These four are passed to the discussion as they are. */
  readonly why?: string;
  readonly known?: readonly { readonly fact: string; readonly source?: string }[];
  readonly where?: Readonly<Partial<Record<'process' | 'task' | 'role' | 'askedRole', string>>>;
  readonly deadline?: string;
  readonly remindEvery?: string;
  /** False offers no way to change the arguments. */
  readonly editable?: boolean;
  /** What a call's id is unique in, such as the id of the conversation. */
  readonly scope?: string;
  /** Stops the waiting, which then throws. The question stays open. */
  readonly signal?: AbortSignal;
}

/** The part of the discussion's record that an approval has. */
export interface ApprovalRecord {
  readonly outcome: 'settled' | 'unsettled';
  readonly determinedBy?: 'asked' | 'assumed';
  /** `yes`, `no`, `{ arguments }`, or the person's own words. */
  readonly answer?: Json;
  readonly other?: true;
  readonly interpreted?: { readonly quote?: string };
  readonly answeredBy: Party;
  readonly exchange: readonly { readonly asked: string; readonly answered?: string; readonly at?: string }[];
}

export type Approval = {
  /** The id of the discussion's run. */
  readonly run: string;
} & (
  | {
      readonly approved: true;
      readonly edited: false;
      /** What the tool is to be called with. */
      readonly input: Json;
      readonly record: ApprovalRecord;
    }
  | {
      readonly approved: true;
      readonly edited: true;
      /** What the person wrote. It has not been held to the tool's schema. */
      readonly input: JsonObject;
      readonly record: ApprovalRecord;
    }
  | {
      readonly approved: false;
      /** What was asked for. */
      readonly input: Json;
      /** A sentence for the model, with the person's words if there were any. */
      readonly reason: string;
      /** Absent if the run was stopped before it came to one. */
      readonly record?: ApprovalRecord;
    }
);
