import type { Context, Json, JsonObject } from '../../engine/index.ts';
import type { DecisionEntryInput } from '../../schemas/decision-draft.ts';
import type { EntryField } from '../../schemas/decision-entry.ts';

export type Draft = { readonly [Field in EntryField]?: Json };

/** A field, the claim to be verified, or the order of the two dates. */
export type Topic = EntryField | 'verified' | 'dates';

export interface Gap {
  readonly about: Topic;
  /** One of the held record's open items. */
  readonly problem: string;
  /** How often it has been answered in this run. */
  readonly answers: number;
}

/** What the judges of `GW_WhoPaid`, `GW_BodyNamed` and `GW_SearchStated` are shown. */
export interface EntryJudgeData {
  /** The text to rule on, which is neither blank nor a placeholder. */
  readonly text: string;
  readonly draft: Draft;
}

export interface EntryData extends Pick<DecisionEntryInput, 'askedOf' | 'deadline' | 'common'> {
  readonly draft: Draft;
  /** The content of `common`. */
  readonly commonSchema?: JsonObject;
  readonly gaps: readonly Gap[];
  /** The fields that call the entry verified. */
  readonly calledVerified: readonly EntryField[];
  readonly isRead: boolean;
  /** `first` and `last` are the outermost days that `date_start` and `date_end` can mean. */
  readonly dates: {
    readonly malformed: readonly EntryField[];
    readonly first: string | null;
    readonly last: string | null;
  };
  readonly answers?: { readonly [About in Topic]?: readonly Json[] };
  readonly rulings?: {
    readonly [Field in EntryField]?: {
      readonly text: string;
      readonly choice: Json;
      readonly reason?: string;
    };
  };
  readonly A_AskAboutGap?: { readonly output: { readonly answer: Json } };
}

export type Step<Result = Partial<EntryData>> = (context: Context<EntryData>) => Result;
