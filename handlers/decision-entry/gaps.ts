import type { Json } from '../../engine/index.ts';
import { isList } from '../../engine/values/json.ts';
import { schemaProblems } from '../../engine/values/schema.ts';
import { foldName, listOf, show } from '../../engine/values/wording.ts';
import { decisionEntry, entryFields, type EntryField } from '../../schemas/decision-entry.ts';
import type { EntryData, Gap, Step, Topic } from './data.ts';
import { daysOf } from './dates.ts';
import { entrySchema } from './entry-schema.ts';
import { citesNothing, saysSomething } from './placeholder.ts';

const required: ReadonlySet<EntryField> = new Set(decisionEntry.required);
const dateFields = ['date_start', 'date_end'] as const;
/** Each of these has a gateway, which also sees to its being missing or malformed. */
const ruledOn: ReadonlySet<EntryField> = new Set(['who_paid', 'body', 'absence', ...dateFields]);

export const A_CheckFields: Step = ({ data }) => {
  const { draft } = data;
  const anyFields = { ...entrySchema(data.commonSchema), required: [] };
  const problemWith = (field: EntryField): string | undefined => {
    const value = draft[field];
    if (value === undefined) return required.has(field) ? `${field}: it is missing.` : undefined;
    const [problem] = schemaProblems(anyFields, { [field]: value });
    // The real common schema has the last word on its own vocabulary, in which "unknown" may be a tier.
    const isVocabulary = data.commonSchema && '$ref' in decisionEntry.properties[field];
    if (problem !== undefined || !required.has(field) || isVocabulary) return problem;
    const texts = (isList(value) ? value : [value]).filter((each) => typeof each === 'string');
    const filler = texts.find((each): boolean => !saysSomething(each));
    if (filler !== undefined) return `${field}: ${show(filler)} is blank or a placeholder.`;
    const vague = field === 'citation' || field === 'sources' ? texts.find(citesNothing) : undefined;
    return vague && `${field}: expected a document's name, number or address, but found ${show(vague)}.`;
  };
  return {
    gaps: entryFields.flatMap((field) => {
      const problem = ruledOn.has(field) ? undefined : problemWith(field);
      return problem === undefined ? [] : gapOf(data, field, problem);
    }),
    calledVerified: (['status', 'tier'] as const).filter((field) => claimsVerified(draft[field])),
    isRead: draft.primary_text_read === true,
    dates: {
      malformed: dateFields.filter((field) => draft[field] !== undefined && !daysOf(draft[field])),
      first: daysOf(draft.date_start)?.[0] ?? null,
      last: daysOf(draft.date_end)?.[1] ?? null,
    },
  };
};

function claimsVerified(value: Json | undefined): boolean {
  const words = typeof value === 'string' ? foldName(value).replace(/[_-]/g, ' ') : '';
  return /(?<!\b(?:un|non|not|not yet|to be) )\bverified\b/.test(words);
}

export const A_NoteWhoPaid = noting(
  'who_paid',
  'who bore the cost, or that the instrument does not allocate it',
);
export const A_NoteBody = noting('body', 'the proper name of the body that acted');
export const A_NoteSearch = noting('absence', 'what is absent, and what was searched to establish that');

export const A_NoteUnread: Step = ({ data }) => {
  const claims = `${data.calledVerified.join(' and ')}: ${listOf(
    data.calledVerified.map((field) => data.draft[field]),
    'and',
  )}`;
  const gap = gapOf(data, 'verified', `${claims} needs primary_text_read to be true.`);
  // Its answer settles that field too.
  return { gaps: [...data.gaps.filter(({ about }) => about !== 'primary_text_read'), gap] };
};

export const A_NoteDates: Step = ({ data }) => {
  const { draft, dates, gaps } = data;
  const malformed = dates.malformed.map((field) =>
    gapOf(
      data,
      field,
      `${field}: expected an ISO year or date, such as "1974" or "1974-03-28", but found ${show(draft[field])}.`,
    ),
  );
  const order = `date_start: ${show(draft.date_start)} is after date_end, ${show(draft.date_end)}.`;
  return { gaps: [...gaps, ...(malformed.length > 0 ? malformed : [gapOf(data, 'dates', order)])] };
};

function noting(field: EntryField, expected: string): Step {
  return ({ data }) => {
    const [found, ruling] = [data.draft[field], data.rulings?.[field]];
    const reason = ruling?.reason && ruling.text === found ? ` ${ruling.reason}` : '';
    const problem = `${field}: expected ${expected}, but found ${show(found)}.${reason}`;
    return { gaps: [...data.gaps, gapOf(data, field, problem)] };
  };
}

function gapOf({ answers }: EntryData, about: Topic, problem: string): Gap {
  return { about, problem, answers: answers?.[about]?.length ?? 0 };
}
