import type { Bundle } from '../../engine/api/bundle.ts';
import type { JsonObject } from '../../engine/index.ts';
import { groupDecisionInput, groupDecisionRecord } from '../../schemas/group-decision.ts';
import { pure } from '../declaring.ts';
import { checkInput } from './check-input.ts';
import type { GroupData, Step } from './data.ts';
import { examples, invariants } from './exploring.ts';
import { judges } from './judges.ts';
import { objectionToPassing } from './passing.ts';
import { polling } from './polling.ts';
import { A_AskMember, A_AskNext, A_StateRules, questionTo } from './questions.ts';
import { recording } from './record.ts';

const process = 'Process_GroupDecision';

const ends = ['End_Agreed', 'End_Vetoed', 'End_Escalated', 'End_Unsettled'];

/** It is handed the discussion, so that a question which that would refuse is refused before anybody is asked. */
export function groupDecision(discussion: Bundle): Bundle {
  const checkQuestion = (input: GroupData): readonly string[] =>
    discussion.schemas![discussion.process]!.checkInput!(questionTo(input, input.askedOf[0]!) as JsonObject);
  return {
    name: 'group-decision',
    process,
    knownBy: 'A_StateRules',
    entry: false,
    polling,
    usage: { unsettledEnd: 'End_Unsettled', isRedrawnBy: () => false },
    examples,
    invariants,
    objectionToPassing,
    handlers: {
      [process]: {
        ...pure('handler', { A_StateRules, ...recording }),
        ...pure('items', { Sub_Vote: ({ data }: Step) => data.askedOf }),
        ...pure('input', { A_AskMember, A_AskNext }),
      },
    },
    judges: { [process]: pure('judge', judges) },
    schemas: {
      [process]: {
        input: groupDecisionInput,
        checkInput: (input) => [...checkQuestion(input as GroupData), ...checkInput(input as GroupData)],
        records: Object.fromEntries(ends.map((end) => [end, groupDecisionRecord])),
      },
    },
  };
}
