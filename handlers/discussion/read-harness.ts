import { isObject } from '../../engine/values/json.ts';
import { foldName } from '../../engine/values/wording.ts';
import {
  bareYesOrNo,
  confirms,
  hasValue,
  likely,
  none,
  plain,
  readName,
  setsCondition,
  withholdsAnswer,
  type Reading,
} from '../reader/index.ts';
import { hasWords } from './answers.ts';
import type { Shown, Values } from './data.ts';
import { isExactPick } from './exact-reply.ts';
import { readListed } from './offer.ts';
import { namedIn, pickedIn, repeats } from './picks.ts';
import { readConfirmation, splitOffRepositories, type Split } from './read-repositories.ts';
import { both, understanding, type Understanding } from './understanding.ts';

/** A reply to the harness question: a harness, the repositories, or the one and then the other. */
export function readHarnessReply(data: Shown, exact: Values): Understanding {
  const { reply, stillOpen, readBack } = data;
  if (stillOpen.every((field) => field in exact)) return { values: exact };
  // "Confirm" is about the known list, unless a list was read back.
  const isAboutReadBack = reply.data === undefined && (readBack?.repositories || !exact.repositories);
  if (readBack && isAboutReadBack && confirms(reply.text ?? '')) return { values: readBack };

  const split = splitOffRepositories(data);
  const read = stillOpen.includes('harness') ? readHarnessFirst(data, split) : readListOnly(data, split);
  return { ...read, values: { ...read.values, ...exact } };
}

function readHarnessFirst(data: Shown, { before, list, isJoinedByAnd }: Split): Understanding {
  const harness = readHarness(data, before);
  const first = understanding('harness', harness);
  if (!list) return first;
  if (harness.kind === 'plain' || !hasWords(before)) return both(first, understanding('repositories', list));
  // A list may hang on words that were not understood: "if it builds, write to …", "I will look at owl and confirm".
  if (!hasValue(harness)) return first;
  return both(
    first,
    understanding('repositories', isJoinedByAnd && hasValue(list) ? likely(list.value) : list),
  );
}

/** The harness is settled or was never asked. The reply may still change it, as in "actually owl, confirm". */
function readListOnly(data: Shown, { before, list, isConfirmation }: Split): Understanding {
  const changed = changedHarness(data, before);
  if (changed)
    return both({ values: { harness: changed } }, understanding('repositories', list ?? none('unread')));
  if (!list || isConfirmation) return understanding('repositories', readConfirmation(data));
  const opening = bareYesOrNo(before);
  if (!hasWords(before) || opening === false) return understanding('repositories', list);
  // "Yes, write to …" agrees with the known list and gives another.
  return understanding('repositories', opening && hasValue(list) ? likely(list.value) : none('unread'));
}

/** The harnesses are no longer listed, so only a name counts, and not "2" or "the first". */
function changedHarness(data: Shown, text: string): string | undefined {
  if (!data.open?.includes('harness')) return undefined;
  const harnesses = (data.candidates ?? []).map((id) => ({ id }));
  const picked = readListed(data, text, harnesses);
  return picked.kind === 'plain' && foldName(text).includes(foldName(picked.value))
    ? picked.value
    : undefined;
}

/** The harness in the form's field if there is one, and otherwise in the words. */
function readHarness(data: Shown, text: string): Reading<string> {
  const { options, reply, readBack } = data;
  const typed = hasWords(text) ? readTypedHarness(data, text.trim()) : none('blank');
  if (!isObject(reply.data) || !hasWords(reply.data.harness)) return typed;

  const listed = namedIn(reply.data.harness, options)?.id;
  const sent = listed ?? reply.data.harness.trim();
  if (!listed && withholdsAnswer(sent)) return none('unsure');
  // With no options any words could be a name, so beside the field they are a remark.
  if (options.length > 0 && typed.kind === 'plain' && typed.value !== sent) return none('several');
  const isOffered = listed !== undefined || options.length === 0 || sent === readBack?.harness;
  return isOffered && !setsCondition(text) ? plain(sent) : likely(sent);
}

function readTypedHarness(data: Shown, text: string): Reading<string> {
  const { options, question, reply, readBack } = data;
  if (isExactPick(data, text)) return plain(pickedIn(text, options)!.id);
  if (readBack?.harness && (confirms(text) || repeats(text, readBack.harness)))
    return plain(readBack.harness);
  if (options.length === 0) return readName(text, question);

  const picked = readListed(data, text, options);
  if (picked.kind === 'plain') return picked;
  if (reply.other) return readName(text, question);
  const named = picked.kind === 'none' && picked.gap === 'unread' ? readName(text, question) : picked;
  return named.kind === 'plain' ? likely(named.value) : picked;
}
