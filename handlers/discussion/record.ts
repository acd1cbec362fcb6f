import { isDeepStrictEqual } from 'node:util';
import type { Context, Party } from '../../engine/index.ts';
import { preconditions } from '../../schemas/discussion-parts.ts';
import type { DiscussionRecord } from '../../schemas/discussion-record.ts';
import { allowsOther, defaultValues, isAnswer, isDefaultHardToUndo } from './answers.ts';
import { addresseeOf, dataOf, type DiscussionData, type Exchange, type Output, type Step } from './data.ts';
import { decisionsOf, fieldsOf } from './decided.ts';
import { settledPrecondition } from './judges.ts';
import { defaultName } from './message.ts';
import { quote } from './phrases.ts';
import { subjectOf, undeterminedIn, valuesOf } from './subject.ts';

type Finding = NonNullable<DiscussionData['finding']>;

export const A_RecordAnswer: Step = (data) =>
  settledPrecondition(data) ? clarify(data) : { finding: answered(data) };

export const A_ApplyDefault: Step = (data, context) => ({ finding: assumed(data, context) });

export const A_RecordUnsettled: Step = (data) => ({ finding: unsettled(data) });

export const End_Answered = recordOf(answered);
export const End_Defaulted = recordOf(assumed);
export const End_Unsettled = recordOf(unsettled);

/** Keeps the answer about a precondition, and takes that off the list. */
export function clarify(data: DiscussionData): Output {
  const clarified = { ...data.clarified };
  for (const name of preconditions) clarified[name] ??= data.settled?.[name];
  return { clarified, undetermined: undeterminedIn({ ...data, clarified }) };
}

function answered(data: DiscussionData): Finding {
  const { open } = subjectOf(data);
  if (open.length > 0) {
    throw new Error(
      `expected a reply that settles the question, but found ${open.map(quote).join(' and ')} still open. ` +
        'Lead only the flow "settles it" here.',
    );
  }
  const values = valuesOf(data);
  // The harness record's schema is closed, and has none of `other`, `interpreted` and `recalled`.
  const isOther = !data.open && allowsOther(data) && !isAnswer(data, values.answer);
  const earlier = decisionsOf(data).at(-1)?.record;
  const interpreted = data.interpreted ?? earlier?.interpreted;
  return {
    outcome: 'settled',
    id: idOf(data),
    ...values,
    other: isOther || undefined,
    interpreted: data.open ? undefined : interpreted,
    recalled: data.open ? undefined : earlier?.recalled,
    determinedBy: 'asked',
    answeredBy: whoOf(data),
  };
}

function assumed(data: DiscussionData, context: Context<unknown>): Finding {
  const { precondition, question } = subjectOf(data);
  const values = precondition ? undefined : defaultValues(data);
  if (!values) {
    const found = precondition
      ? `a question about the ${precondition}, which allows none`
      : isDefaultHardToUndo(data)
        ? 'one that is hard to undo'
        : 'none in the input';
    throw new Error(
      `expected a default to apply, but found ${found}. Lead only the flow "yes" of GW_DefaultAllowed here.`,
    );
  }
  const what = data.open
    ? 'about the repositories, so I will write to'
    : `to ${quote(question)}, so I went with`;
  context.notify(
    `I had no answer ${what} ${defaultName(data)}. ` +
      'It is recorded as my assumption, not as your answer, and you can still reverse it.',
  );
  const { option, statedIn } = data.default!;
  return {
    outcome: 'settled',
    id: idOf(data),
    ...values,
    determinedBy: 'assumed',
    assumption: `${data.open ? 'Writing to ' : ''}${quote(option)} is the default stated in ${statedIn}`,
    answeredBy: whoOf(data),
  };
}

function unsettled(data: DiscussionData): Finding {
  const undetermined = undeterminedIn(data);
  const values = undetermined.length > 0 ? {} : valuesOf(data);
  const open = fieldsOf(data).filter((field) => !(field in values));
  return {
    outcome: 'unsettled',
    id: idOf(data),
    ...values,
    determinedBy: Object.keys(values).length > 0 ? 'asked' : undefined,
    answeredBy: whoOf(data),
    // The harness record's schema has no word for a precondition.
    stillOpen: data.open ? open : [...undetermined, ...open],
  };
}

function idOf({ open, id }: DiscussionData): string | undefined {
  return open ? undefined : (id ?? undefined);
}

/** Whoever was passed a question and added nothing is not credited with the part that had been settled. */
function whoOf(data: DiscussionData): Party {
  const { reply, settled, beforePassing } = data;
  if (beforePassing && isDeepStrictEqual(beforePassing.settled, settled)) return beforePassing.by;
  return (!reply?.silent && reply?.by) || addresseeOf(data);
}

/** An end's handler. It finds for itself where the step before it was replaced or drawn out. */
function recordOf(
  find: (data: DiscussionData, context: Context<unknown>) => Finding,
): (context: Context<DiscussionData>) => DiscussionRecord {
  return (context) => {
    const data = dataOf(context);
    const finding = data.finding ?? find(data, context);
    const earlier = finding.determinedBy === 'asked' ? decisionsOf(data) : [];
    const exchanges = [...earlier.map(({ record }) => record.exchange), data.exchange ?? []];
    return Object.assign({}, finding, { exchange: ([] as Exchange).concat(...exchanges) });
  };
}
