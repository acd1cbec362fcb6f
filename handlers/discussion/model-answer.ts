import type { Json, Option } from '../../engine/index.ts';
import { isList, isObject, tryParseJson } from '../../engine/values/json.ts';
import { listOf, show } from '../../engine/values/wording.ts';
import { conforms, isRepositoryList, schemaOf } from './answers.ts';
import type { DiscussionJudgeData, Values } from './data.ts';
import { passageIn } from './quote.ts';

/** A valid answer. With a `doubt`, which says why, it may be read back but may not settle. */
export interface Reading {
  readonly values: Values;
  readonly doubt?: string;
}

export interface Problem {
  readonly problem: string;
}

const ownWords = 'words copied from the reply';

/** Checks the `answer` of a model's verdict against the question and the reply. */
export function readAnswer(given: Json, data: DiscussionJudgeData): Reading | Problem {
  if (data.open) return readHarnessAnswer(given, data);
  const { options, other, reply } = data;
  const forms = [parsed(given), given];
  const option = options.find(({ id }) => id === given) ?? options.find(({ id }) => id === asText(forms[0]));
  if (option) return { values: { answer: option.id }, doubt: doubtAbout(option) };

  const schema = schemaOf(data);
  const value = forms.find((form) => conforms(schema, form));
  if (value !== undefined) {
    const stated = JSON.stringify(schema);
    const isMadeUp = (text: string): boolean =>
      !stated.includes(JSON.stringify(text)) && passageIn(reply.text ?? '', text) === undefined;
    const doubt = textsIn(value).some(isMadeUp) ? 'The answer has text that the reply does not.' : undefined;
    return { values: { answer: value }, doubt };
  }

  const isFreeText = options.length === 0 && schema === undefined;
  const answer = isFreeText || other ? passageIn(reply.text ?? '', asText(given)) : undefined;
  if (answer !== undefined) {
    return { values: { answer }, doubt: isFreeText ? undefined : 'The answer is none of the options.' };
  }
  const expected = [
    options.length > 0 && listOf(options.map(({ id }) => id)),
    schema !== undefined && 'JSON text that conforms to "schema"',
    (isFreeText || other) && ownWords,
  ];
  return refuse('answer', expected.filter(Boolean).join(', or '), given);
}

function readHarnessAnswer(given: Json, data: DiscussionJudgeData): Reading | Problem {
  const value = parsed(given);
  const parts = isObject(value) ? value : isList(value) ? { repositories: value } : { harness: value };
  const readings: Reading[] = [];
  for (const field of data.open ?? []) {
    const part = parts[field] ?? [];
    if (isList(part) && part.length === 0) continue;
    const reading = field === 'harness' ? readHarness(part, data) : readRepositories(part, data);
    if ('problem' in reading) return reading;
    const isOpen = data.stillOpen.includes(field);
    readings.push(isOpen ? reading : { ...reading, doubt: `It speaks of the ${field} again.` });
  }
  if (readings.length === 0) return refuse('answer', `an object with ${listOf(data.stillOpen)}`, given);
  return {
    values: Object.assign({}, ...readings.map(({ values }) => values)) as Values,
    doubt: readings.find(({ doubt }) => doubt !== undefined)?.doubt,
  };
}

function readHarness(given: Json, { options, candidates, reply }: DiscussionJudgeData): Reading | Problem {
  // Once the harness is settled, `options` is about the repositories, and only `candidates` lists harnesses.
  const listed = (candidates ?? []).map((id) => options.find((option) => option.id === id) ?? { id });
  const option = listed.find(({ id }) => id === given);
  if (option) return { values: { harness: option.id }, doubt: doubtAbout(option) };
  const harness = passageIn(reply.text ?? '', given);
  if (harness === undefined) return refuse('harness', `the id of an option, or ${ownWords}`, given);
  return { values: { harness }, doubt: listed.length > 0 ? 'The harness is not listed.' : undefined };
}

function readRepositories(given: Json, data: DiscussionJudgeData): Reading | Problem {
  const known = data.knownRepositories ?? [];
  // A note is kept only from the known list: any other would be the model's words.
  const repositories = (isList(given) ? given : []).map((item) => {
    const { url, role } = isObject(item) ? item : {};
    const same = known.find((each) => each.url === url && each.role === role);
    const isKnown = known.some((each) => each.url === url);
    return same ?? { url: isKnown ? url : passageIn(data.reply.text ?? '', url), role };
  });
  if (!isRepositoryList(repositories)) {
    const expected = 'a list of { "url", "role" } with one "written-to", each URL known or in the reply';
    return refuse('repositories', expected, given);
  }
  const isConfirmed =
    repositories.length === known.length && known.every((each) => repositories.includes(each));
  return isConfirmed
    ? { values: { repositories: known } }
    : { values: { repositories }, doubt: 'Where to write is never inferred.' };
}

function doubtAbout({ hardToUndo }: Option): string | undefined {
  return hardToUndo ? 'The option is hard to undo.' : undefined;
}

/** A model that is not held to the schema may give the value itself, and not JSON text. */
function parsed(given: Json): Json {
  const value = typeof given === 'string' ? tryParseJson(given) : undefined;
  return value === undefined ? given : value;
}

function asText(value: Json | undefined): Json | undefined {
  return typeof value === 'number' ? String(value) : value;
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  if (isList(value)) return value.flatMap(textsIn);
  return isObject(value) ? Object.entries(value).flatMap(([key, field]) => [key, ...textsIn(field)]) : [];
}

function refuse(field: string, expected: string, found: Json): Problem {
  return { problem: `expected "${field}" to be ${expected}, but found ${show(found)}.` };
}
