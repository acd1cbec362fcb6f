import type { Json, JsonObject } from '../../engine/index.ts';
import { isList, isObject } from '../../engine/values/json.ts';
import { show } from '../../engine/values/wording.ts';
import type { EntryField } from '../../schemas/decision-entry.ts';
import type { DiscussionInput } from '../../schemas/discussion-input.ts';
import type { Draft, EntryData, Step, Topic } from './data.ts';
import { tidied } from './draft.ts';
import { fieldSchema } from './entry-schema.ts';
import { saysSomething } from './placeholder.ts';

const questions: Partial<Record<Topic, string>> = {
  id: "What is the entry's id?",
  title: "What is the entry's title?",
  date: 'When was it decided? Give each date that matters.',
  date_start: 'What is its first date, as an ISO year or date?',
  date_end: 'What is its last date, as an ISO year or date?',
  dates: 'What are its first and last dates? Give both, as in "1974 to 1978-06-30".',
  body: 'Which body acted? Give its full name, with its capitals.',
  instrument: 'What kind of act was it?',
  what_was_decided: 'What was decided?',
  what_it_enabled: 'What did it enable?',
  who_paid: 'Who paid? If the instrument does not allocate the cost, say that.',
  absence:
    'What is absent, and which records were searched for it? Give both, as in "No … exists. Searched …".',
  citation: 'What is the full citation?',
  primary_text_read: 'Was the primary text itself opened and read?',
  verified: 'Was the primary text itself opened and read?',
  eras: 'Which eras does it belong to?',
  tier: 'Which tier is it in?',
  sources: 'What are its sources?',
};

/** How one gap is asked about, and what an answer changes in the draft. */
interface Asking extends Pick<DiscussionInput, 'options' | 'schema'> {
  readonly hint?: string;
  readonly changes: (answer: Json) => Draft;
}

export const A_AskAboutGap: Step<DiscussionInput> = ({ data }) => {
  const { draft, gaps, askedOf = { kind: 'person' }, deadline } = data;
  const { about, problem } = gaps[0]!;
  const { options, schema, hint } = askingAbout(about, data);
  const name = [draft.title, draft.id].find(saysSomething);
  const last = data.answers?.[about]?.at(-1);
  const facts = (['date', 'body', 'what_was_decided', 'citation'] as const).flatMap((field) => {
    const value = draft[field];
    return field !== about && saysSomething(value) ? { fact: `${field}: ${value}`, source: 'the draft' } : [];
  });
  return {
    id: about,
    question: [questions[about] ?? `What should ${about} be?`, hint].filter(Boolean).join(' '),
    askedOf,
    deadline,
    ifUnsettled: 'The draft is held, with this gap listed as open.',
    where: { askedRole: 'Author' },
    why: `${name === undefined ? 'This draft' : `The draft ${show(name)}`} has a gap, and cannot be published until it is closed. ${problem}`,
    known:
      last === undefined
        ? facts
        : [...facts, { fact: `${show(last)} did not close this gap`, source: 'the last answer' }],
    options,
    schema,
    moreQuestions: gaps.length - 1,
  };
};

export const A_WriteAnswer: Step = ({ data }) => {
  const { about } = data.gaps[0]!;
  const { answer } = data.A_AskAboutGap!.output;
  const { options, changes } = askingAbout(about, data);
  // "I don't know" is not to take the place of what the draft did say.
  const isEmpty = !options && typeof answer === 'string' && !saysSomething(answer);
  return {
    draft: isEmpty ? data.draft : tidied({ ...data.draft, ...changes(answer) }),
    answers: { ...data.answers, [about]: [...(data.answers?.[about] ?? []), answer] },
  };
};

function askingAbout(about: Topic, { calledVerified, commonSchema }: EntryData): Asking {
  if (about === 'dates') return { changes: datesIn };
  if (about !== 'verified') return askingFor(about, fieldSchema(about, commonSchema));
  const secondary = Object.fromEntries(calledVerified.map((field) => [field, 'secondary']));
  return {
    options: [
      { id: 'yes', label: 'It was read' },
      { id: 'no', label: 'It was not read', cost: `${calledVerified.join(' and ')} will say "secondary"` },
    ],
    changes: (answer) =>
      answer === 'yes' ? { primary_text_read: true } : { primary_text_read: false, ...secondary },
  };
}

const twoDates = /^(\d{4}(?:-\d\d){0,2})(?: to | and | ?[-–/,] ?| )(\d{4}(?:-\d\d){0,2})\.?$/i;

function datesIn(answer: Json): Draft {
  const [, start, end] = twoDates.exec(answer as string) ?? [];
  return start === undefined ? {} : { date_start: start, date_end: end };
}

/** Options where the schema lists values, typed text where text will do, and otherwise a form. */
function askingFor(field: EntryField, schema: JsonObject): Asking {
  if (schema.type === 'boolean') {
    return { options: [{ id: 'yes' }, { id: 'no' }], changes: (answer) => ({ [field]: answer === 'yes' }) };
  }
  const values = schema.enum;
  if (isList(values)) {
    const idOf = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));
    return {
      options: values.map((value) => ({ id: idOf(value) })),
      changes: (answer) => ({ [field]: values.find((value) => idOf(value) === answer) }),
    };
  }
  if (takesText(schema)) return { changes: (answer) => ({ [field]: answer }) };
  if (!takesText(schema.items)) return { schema, changes: (answer) => ({ [field]: answer }) };
  return {
    hint: 'Put a semicolon or a line break between several.',
    changes: (answer) => ({
      [field]: (answer as string).split(/[;\n]/).flatMap((item) => item.trim() || []),
    }),
  };
}

function takesText(schema: Json | undefined): boolean {
  return isObject(schema) && schema.enum === undefined && [schema.type].flat().includes('string');
}
