import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../engine/values/json.ts';
import {
  hasValue,
  likely,
  none,
  plain,
  readFreeText,
  readRepositories,
  readYesOrNo,
  type Reading,
} from '../reader/index.ts';
import { isRepositoryList, knownToReadFrom } from './answers.ts';
import type { Repositories, Shown } from './data.ts';
import { closingConfirmation } from './literal-reply.ts';

/** The text of a reply, parted where it turns to the repositories. */
export interface Split {
  readonly before: string;
  readonly list?: Reading<Repositories>;
  /** The list is the known one, and the reply ends in "confirm". */
  readonly isConfirmation?: boolean;
  readonly isJoinedByAnd?: boolean;
}

const separators = /[,;\n]|\.\s|\sand\s/g;
/** The harness is given first and in few words, so the repositories begin at one of the first separators. */
const mostSeparatorsTried = 3;

export function splitOffRepositories(data: Shown): Split {
  const { reply, stillOpen, knownRepositories } = data;
  const text = reply.text ?? '';
  if (!stillOpen.includes('repositories')) return { before: text };
  const splitAt = (end: number, list: Reading<Repositories>): Split => ({
    before: text.slice(0, end),
    list,
    isJoinedByAnd: /^\sand\s/i.test(text.slice(end)),
  });

  const cuts = [{ end: 0, start: 0 }];
  for (const { index, 0: separator } of text.matchAll(separators)) {
    if (cuts.push({ end: index, start: index + separator.length }) > mostSeparatorsTried) break;
  }
  for (const { end, start } of cuts) {
    const listed = readRepositories(text.slice(start));
    if (listed) return splitAt(end, readList(data, listed));
  }
  const end = text.search(closingConfirmation);
  if (end < 0 || !isRepositoryList(knownRepositories) || sendsList(data)) return { before: text };
  return { ...splitAt(end, plain(knownRepositories)), isConfirmation: true };
}

/** Naming only where to write may replace the known list or correct it, so the corrected list is read back. */
function readList(data: Shown, listed: Repositories): Reading<Repositories> {
  if (!isRepositoryList(listed)) return none('unread');
  const known = knownToReadFrom(data);
  if (known.length === 0 || listed.some(({ role }) => role === 'read-from')) return plain(listed);
  const corrected = [...known, ...listed];
  return isDeepStrictEqual(corrected, data.readBack?.repositories) ? plain(corrected) : likely(corrected);
}

/** A reply that lists nothing settles the repositories only as a plain yes to the known list. */
export function readConfirmation(data: Shown): Reading<Repositories> {
  const { knownRepositories, question, reply } = data;
  const canConfirm = isRepositoryList(knownRepositories) && !sendsList(data);
  const said: Reading<unknown> = (canConfirm ? readYesOrNo : readFreeText)(reply.text ?? '', question);
  if (!hasValue(said)) return said;
  return canConfirm && said.kind === 'plain' && said.value === true
    ? plain(knownRepositories)
    : none('unread');
}

export function sendsList({ reply }: Shown): boolean {
  return isObject(reply.data) && reply.data.repositories !== undefined;
}
