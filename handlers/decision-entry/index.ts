import type { Bundle } from '../../engine/api/bundle.ts';
import type { JsonObject } from '../../engine/index.ts';
import { foldName, listOf, show } from '../../engine/values/wording.ts';
import { commonStandIn } from '../../schemas/common.ts';
import { decisionEntryInput, heldDraft } from '../../schemas/decision-draft.ts';
import { entryFields } from '../../schemas/decision-entry.ts';
import { pure } from '../declaring.ts';
import { durationProblems } from '../wording.ts';
import { A_TakeDraft, End_Held, End_Published } from './draft.ts';
import { entrySchema } from './entry-schema.ts';
import { examples, standIns } from './exploring.ts';
import { A_CheckFields, A_NoteBody, A_NoteDates, A_NoteSearch, A_NoteUnread, A_NoteWhoPaid } from './gaps.ts';
import { guards, GW_BodyNamed, GW_SearchStated, GW_WhoPaid } from './judges.ts';
import { A_AskAboutGap, A_WriteAnswer } from './questions.ts';

export type { EntryJudgeData } from './data.ts';

const process = 'Process_DecisionEntry';

function checkInput(input: JsonObject): string[] {
  const problems: string[] = [];
  const type = ((input.draft ?? input) as JsonObject).type ?? 'decision';
  if (typeof type !== 'string' || foldName(type) !== 'decision') {
    problems.push(`type: expected "decision", but found ${show(type)}.`);
  }
  const beside = entryFields.filter((field) => field !== 'open_items' && input[field] !== undefined);
  if (input.draft !== undefined && beside.length > 0) {
    problems.push(
      `draft: expected all of the draft's fields inside it, but found ${listOf(beside, 'and')} beside it.`,
    );
  }
  return [
    ...problems,
    ...durationProblems('deadline', input.deadline, 'P7D').map((problem) => `${problem}.`),
  ];
}

const anyCommon = { $defs: Object.fromEntries(Object.keys(commonStandIn.$defs).map((name) => [name, true])) };

export const decisionEntry = {
  name: 'decision-entry',
  process,
  entry: true,
  mayDiffer: { wording: ['known'], gained: ['ifUnsettled'] },
  examples,
  standIns,
  handlers: {
    [process]: {
      A_TakeDraft,
      ...pure('input', { A_AskAboutGap }),
      ...pure('handler', {
        A_CheckFields,
        A_NoteWhoPaid,
        A_NoteBody,
        A_NoteSearch,
        A_NoteUnread,
        A_NoteDates,
        A_WriteAnswer,
        End_Published,
        End_Held,
      }),
    },
  } as unknown as Bundle['handlers'],
  judges: { [process]: pure('judge', { GW_WhoPaid, GW_BodyNamed, GW_SearchStated }) },
  guards: { [process]: guards } as unknown as Bundle['guards'],
  schemas: {
    [process]: {
      input: decisionEntryInput,
      checkInput,
      records: { End_Published: entrySchema(anyCommon), End_Held: heldDraft },
    },
  },
} satisfies Bundle;
