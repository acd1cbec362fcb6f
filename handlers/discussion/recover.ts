import type { Recovery } from '../../engine/api/bundle.ts';
import { ParleyError, type Json, type JsonObject } from '../../engine/index.ts';
import { isList, isObject } from '../../engine/values/json.ts';
import { schemaProblems } from '../../engine/values/schema.ts';
import { discussionRecord, type DiscussionRecord } from '../../schemas/discussion-record.ts';
import type { Exchange, Shown } from './data.ts';
import { determinerOf, inputOf, replyAt, rulingOf } from './record-reading.ts';

/** A replay of a record that comes without its journal. The exchange supplies the replies. */
export function recover(value: Json, given: JsonObject | undefined): Recovery | undefined {
  if (!isObject(value) || value.outcome === undefined || value.exchange === undefined) return undefined;
  const record = value as DiscussionRecord;
  return {
    get input() {
      return given ?? inputOf(record, ownExchange(record, given));
    },
    get replies() {
      return ownExchange(record, given).map(({ answered, at }, index, exchange) => ({
        reply: replyAt(record, exchange, index),
        at,
        // The record names only whoever answered last.
        ...(index === exchange.length - 1 && answered !== undefined && { by: record.answeredBy }),
      }));
    },
    rulings: { GW_WhatCameBack: ({ data }) => rulingOf(record, ownExchange(record, given), data as Shown) },
    comparable: (each, isLive, hasTodaysWording) =>
      comparable(each as DiscussionRecord, { hasInput: given !== undefined, isLive, hasTodaysWording }),
    unchecked: (isLive) => [...(given ? [] : [unchecked.question]), ...(isLive ? [] : [unchecked.wording])],
  };
}

const unchecked = {
  question: 'the question with its options and default, which a record does not hold; give it as the input',
  wording:
    'the wording of what was asked, and the ruling on each reply; that takes a live replay with the input',
};

/** The record's exchange, without what it repeats from the earlier records that it draws on. */
function ownExchange(record: DiscussionRecord, given: JsonObject | undefined): Exchange {
  const problems = schemaProblems(discussionRecord, record);
  if (problems.length > 0) {
    throw new ParleyError(
      'INVALID_INPUT',
      `the record does not conform to its schema: ${problems.join(' ')}`,
    );
  }
  const earlier = (isList(given?.decided) ? given.decided : []).flatMap((each) =>
    isObject(each) && isList(each.exchange) ? each.exchange : [],
  );
  const known = new Set(earlier.map((entry) => JSON.stringify(entry)));
  return record.exchange.filter((entry) => !known.has(JSON.stringify(entry)));
}

interface Comparison {
  readonly hasInput: boolean;
  readonly isLive: boolean;
  readonly hasTodaysWording: boolean;
}

/** The record without what this kind of replay cannot come to, and with its lists in a fixed order. */
function comparable(record: DiscussionRecord, { hasInput, isLive, hasTodaysWording }: Comparison): Json {
  const {
    exchange,
    assumption,
    stillOpen = [],
    repositories,
    other,
    interpreted,
    recalled: _,
    ...rest
  } = record;
  return {
    ...rest,
    other: hasInput ? other : undefined,
    interpreted: isLive && hasTodaysWording ? interpreted : undefined,
    determinedBy: determinerOf(record),
    repositories: repositories?.toSorted((a, b) => `${a.url} ${a.role}`.localeCompare(`${b.url} ${b.role}`)),
    stillOpen: stillOpen.toSorted(),
    assumption: isLive ? assumption : undefined,
    // An earlier release worded its follow-ups otherwise, and what it had been told about preconditions.
    exchange: exchange.map(({ asked, answered }, index) => ({
      asked: isLive && (hasTodaysWording || index === 0) ? asked : undefined,
      answered,
    })),
  } as Json;
}
