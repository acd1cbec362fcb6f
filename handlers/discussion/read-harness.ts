import { isObject } from '../../engine/index.ts';
import {
  bareYesOrNo,
  confirms,
  hasValue,
  likely,
  mapReading,
  none,
  plain,
  readFreeText,
  readName,
  readOption,
  readRepositories,
  readYesOrNo,
  type Reading,
} from '../reader/index.ts';
import { hasWords, isRepositoryList, knownToReadFrom } from './answers.ts';
import type { Repositories, Shown, Values } from './data.ts';
import { closingConfirmation } from './literal-reply.ts';
import { offerOf } from './offer.ts';
import { pickedIn } from './picks.ts';
import { understanding, type Understanding } from './understanding.ts';

/** A reply to the harness question: a harness, the repositories, or the one and then the other. */
export function readHarnessReply(data: Shown, exact: Values): Understanding {
  const { reply, stillOpen, readBack } = data;
  if (stillOpen.every((field) => field in exact)) return { values: exact };
  const text = reply.text ?? '';
  // "Confirm" is about the known list, unless a list was read back.
  if (
    readBack &&
    reply.data === undefined &&
    confirms(text) &&
    (readBack.repositories || !exact.repositories)
  )
    return { values: readBack };

  const [before, listed] = stillOpen.includes('repositories') ? splitOffRepositories(data, text) : [text];
  const first = stillOpen.includes('harness')
    ? understanding('harness', exact.harness ? plain(exact.harness) : readHarness(data, before))
    : understanding('repositories', readConfirmation(data, before));
  // A list after words that were not understood may hang on them, as in "if it builds, write to …".
  const isListAlone = !hasWords(before) || (!stillOpen.includes('harness') && bareYesOrNo(before) === false);
  if (!listed || !(isListAlone || first.values.harness || first.suggested?.harness)) {
    return { ...first, values: { ...first.values, ...exact } };
  }
  const second = understanding('repositories', listed);
  const suggested =
    (first.suggested ?? second.suggested) ? { ...first.suggested, ...second.suggested } : undefined;
  return { values: { ...first.values, ...second.values, ...exact }, suggested };
}

const separators = /[,;\n]|\.\s|\sand\s/g;
/** The harness is given first and in few words, so the repositories begin at one of the first separators. */
const mostSeparatorsTried = 3;

function splitOffRepositories(data: Shown, text: string): [before: string, listed?: Reading<Repositories>] {
  const cuts: [number, number][] = [[0, 0]];
  for (const { index, 0: mark } of text.matchAll(separators)) {
    if (cuts.push([index, index + mark.length]) > mostSeparatorsTried) break;
  }
  for (const [end, start] of cuts) {
    const listed = readRepositories(text.slice(start));
    if (listed) return [text.slice(0, end), readList(data, listed)];
  }
  const { knownRepositories, stillOpen } = data;
  const canConfirm = stillOpen.includes('harness') && isRepositoryList(knownRepositories);
  const before = canConfirm && data.reply.data === undefined ? text.replace(closingConfirmation, '') : text;
  return before === text ? [text] : [before, plain(knownRepositories!)];
}

/** Naming only where to write may replace the known list or correct it, so the corrected list is read back. */
function readList(data: Shown, listed: Repositories): Reading<Repositories> {
  if (!isRepositoryList(listed)) return none('unread');
  const known = knownToReadFrom(data);
  const isWhole = known.length === 0 || listed.some(({ role }) => role === 'read-from');
  return isWhole ? plain(listed) : likely([...known, ...listed]);
}

function readConfirmation(
  { knownRepositories, question, reply }: Shown,
  text: string,
): Reading<Repositories> {
  const isListed = isObject(reply.data) && reply.data.repositories !== undefined;
  const canConfirm = isRepositoryList(knownRepositories) && !isListed;
  const said: Reading<unknown> = canConfirm ? readYesOrNo(text, question) : readFreeText(text, question);
  if (!hasValue(said)) return said;
  return said.value === true && said.kind === 'plain' ? plain(knownRepositories!) : none('unread');
}

function readHarness(data: Shown, text: string): Reading<string> {
  const { options, question, reply, readBack } = data;
  const sent = isObject(reply.data) && hasWords(reply.data.harness) ? reply.data.harness.trim() : undefined;
  if (sent !== undefined) return hasWords(text) ? none('several') : likely(sent);
  if (!hasWords(text)) return none('blank');
  if (readBack?.harness && (confirms(text) || text.trim() === readBack.harness))
    return plain(readBack.harness);
  if (options.length === 0) return readName(text, question);

  const exact = pickedIn(text.trim(), options);
  if (exact) return plain(exact.id);
  const picked = mapReading(readOption(text, offerOf(data, options)), (index) => options[index]!.id);
  if (picked.kind === 'plain') return picked;
  const named = readName(text, question);
  if (reply.other) return named;
  return picked.kind === 'none' && picked.gap === 'unread' && named.kind === 'plain'
    ? likely(named.value)
    : picked;
}
