import type { Option } from '../../engine/index.ts';
import { isList, isObject } from '../../engine/values/json.ts';
import { foldName } from '../../engine/values/wording.ts';
import { conforms, hasWords, isRepositoryList, schemaOf } from './answers.ts';
import type { DiscussionJudgeData, Values } from './data.ts';
import { bare, namedIn, pickedIn } from './picks.ts';
import { confirmOption } from './subject.ts';

const agreement =
  /^(?:y|yes|(?:yes,? )?(?:confirm|confirmed|i confirm|correct|(?:that's|that is|these are|they are) (?:right|correct)))$/;
export const closingConfirmation = /(?:^|[,;\n]|\sand\s)\s{0,9}confirm(?:ed)?[.!]?$/i;

/** What a reply says to the letter: an option's id, label or number, data that conforms, or any free text. */
export function literalValues(data: DiscussionJudgeData): Values {
  if (data.open) return literalHarnessValues(data);
  const { reply, options } = data;
  const schema = schemaOf(data);
  const text = reply.text ?? '';
  if (options.length === 0 && schema === undefined) return hasWords(text) ? { answer: text.trim() } : {};
  const given = conforms(schema, reply.data) || options.some(({ id }) => id === reply.data);
  const answer = agreed(pickedIn(text, options)?.id, given ? reply.data : undefined);
  return answer === undefined ? {} : { answer };
}

/** A reply whose text and data say different things says neither. */
function agreed<T>(typed: T | undefined, sent: T | undefined): T | undefined {
  if (typed === undefined) return sent;
  return sent === undefined || sent === typed ? typed : undefined;
}

function literalHarnessValues(data: DiscussionJudgeData): Values {
  const { reply, options, stillOpen, knownRepositories } = data;
  const form = isObject(reply.data) ? reply.data : {};
  const confirmable = stillOpen.includes('repositories') && isRepositoryList(knownRepositories);
  const text = (reply.text ?? '').trim();
  let typed: string | undefined;
  let confirmed: boolean;
  if (stillOpen.includes('harness')) {
    // A bare "yes" could be about the recommendation, so here only the word "confirm" confirms.
    const rest = confirmable && !namedIn(text, options) ? text.replace(closingConfirmation, '') : text;
    confirmed = rest !== text;
    typed = harnessIn(rest.trim(), options, confirmable);
  } else {
    confirmed = agrees(text) || pickedIn(text, options) === confirmOption;
    const harnesses = (data.candidates ?? []).map((id) => ({ id }));
    typed = confirmed || !data.open?.includes('harness') ? undefined : namedIn(text, harnesses)?.id;
  }

  const values: Values = {};
  const sent = hasWords(form.harness) ? form.harness.trim() : undefined;
  // With no options, text that comes beside a named harness is a remark.
  const harness = agreed(
    options.length === 0 && sent ? undefined : typed,
    sent && (namedIn(sent, options)?.id ?? sent),
  );
  if (harness !== undefined) values.harness = harness;

  const listed = isList(form.repositories) ? form.repositories.length > 0 : form.repositories !== undefined;
  if (isRepositoryList(form.repositories)) values.repositories = form.repositories;
  else if (!listed && confirmable && (confirmed || form.confirmed === true)) {
    values.repositories = knownRepositories;
  }
  return values;
}

function agrees(text: string): boolean {
  return agreement.test(bare(foldName(text)));
}

function harnessIn(text: string, options: readonly Option[], confirmable: boolean): string | undefined {
  if (options.length > 0) return pickedIn(text, options)?.id;
  return hasWords(text) && !(confirmable && agrees(text)) ? text : undefined;
}
