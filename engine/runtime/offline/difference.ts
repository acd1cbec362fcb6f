import { isConsequence, isIncidental, type Entry } from '../../api/entry.ts';
import { withCallChain } from '../../journal/call-chain.ts';
import { describeEntry } from '../../journal/entry-sentence.ts';
import { RequestHistory } from '../../journal/request-history.ts';
import { elementIn } from '../../journal/request-id.ts';
import { placeOf } from '../../model/faults.ts';
import { isList, isObject, own, type Json, type JsonObject } from '../../values/json.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { locate } from '../deployment/locate.ts';
import { diffOf } from './text-diff.ts';

/** The first step at which a replay leaves its recording. */
export interface Difference {
  /** The request that it is about, with its chain of calls. */
  readonly request?: string;
  readonly expected: string;
  readonly found: string;
  /** All of it in words, with the place in the diagram and a diff. */
  readonly message: string;
}

/** Like `aboutRequest`, for a request that may not be open, or not in the diagram at all. */
export function aboutRequestId(deployment: Deployment, request: string, sentence: string): string {
  const { node, calls } = locate(deployment, request);
  const callers = calls.map((call) => ({ process: call.process.id, element: call.node.id }));
  return withCallChain(`${node ? placeOf(node) : elementIn(request)}: ${sentence}`, callers);
}

/** An entry on one line. */
export function sentenceOf(deployment: Deployment, entry: Entry, journal: readonly Entry[]): string {
  const around = {
    nameOf: flowNames(deployment),
    requests: new RequestHistory(journal),
    bundles: deployment.bundles,
  };
  return describeEntry(entry, around).replace(/:?\n[^]*/, '.');
}

/** Gives a flow's id its label. */
function flowNames({ processes }: Deployment): (id: string) => string {
  return (id) => {
    const name = processes.find(({ flows }) => flows.has(id))?.flows.get(id)!.name;
    return name ? `"${name}" (${id})` : id;
  };
}

export function isSameJson(
  one: Json | undefined,
  other: Json | undefined,
  isSameLeaf?: (one: Json | undefined, other: Json | undefined) => boolean,
): boolean {
  if (one === other) return true;
  if (isList(one) && isList(other))
    return one.length === other.length && one.every((item, at) => isSameJson(item, other[at], isSameLeaf));
  if (!isObject(one) || !isObject(other)) return isSameLeaf?.(one, other) ?? false;
  for (const key in one) if (!isSameJson(one[key], own(other, key), isSameLeaf)) return false;
  for (const key in other) if (other[key] !== undefined && !Object.hasOwn(one, key)) return false;
  return true;
}

/** A move or an entry without its number, time, attempt and channel, and without the file and line in a fault's message. */
export function comparablePartOf(entry: object): JsonObject {
  const { seq: _, at: __, attempt: ___, remote: ____, ...rest } = entry as JsonObject;
  const { type, error } = rest;
  if (type === 'resolved' || !isObject(error) || typeof error.message !== 'string') return rest;
  return { ...rest, error: { ...error, message: error.message.replace(/^.*?:\d+ /, '') } };
}

/** Leaves out the header, the claims and the reminders, and sorts the requests that one move opens or withdraws by their ids. */
function comparableEntries(entries: readonly Entry[]): Entry[] {
  const kept = entries.filter((entry) => entry.type !== 'started' && !isIncidental(entry));
  const groups: Entry[][] = [];
  for (const entry of kept) {
    if (isConsequence(entry) && entry.type !== 'finished' && groups.at(-1)?.[0]!.type === entry.type)
      groups.at(-1)!.push(entry);
    else groups.push([entry]);
  }
  return groups.flatMap((group) =>
    group.sort((one, other) => (requestOf(one)! < requestOf(other)! ? -1 : 1)),
  );
}

function requestOf(entry: Entry | undefined): string | undefined {
  return entry && 'request' in entry && entry.request !== '' ? entry.request : undefined;
}

/** `hints` are asked for only if there is a difference, and follow it. */
export function firstDifference(
  deployment: Deployment,
  recording: readonly Entry[],
  replayed: readonly Entry[],
  hints: () => readonly string[],
): Difference | undefined {
  const [expected, found] = [comparableEntries(recording), comparableEntries(replayed)];
  for (let at = 0; at < Math.max(expected.length, found.length); at++) {
    const [one, other] = [expected[at], found[at]];
    if (one && other && isSameJson(comparablePartOf(one), comparablePartOf(other))) continue;
    const sentence = (entry: Entry | undefined): string =>
      entry ? sentenceOf(deployment, entry, [...recording, ...replayed]) : 'nothing more.';
    const isSameStep = one && other && one.type === other.type && requestOf(one) === requestOf(other);
    const isNew =
      requestOf(other) !== undefined && !expected.some((entry) => requestOf(entry) === requestOf(other));
    return differenceAt(deployment, {
      request: isNew ? requestOf(other) : (requestOf(one) ?? requestOf(other)),
      heading: one
        ? `the run leaves the recording at entry ${one.seq}.`
        : 'the run goes on where the recording stops.',
      expected: sentence(one),
      found: sentence(other) === sentence(one) ? 'the same step, with other content.' : sentence(other),
      diff: isSameStep ? diffOf(contentOf(one), contentOf(other)) : '',
      hints: hints(),
    });
  }
  return undefined;
}

function contentOf(entry: Entry): JsonObject {
  const { type: _, request: __, ...rest } = comparablePartOf(entry);
  return rest;
}

export function differenceAt(
  deployment: Deployment,
  parts: Omit<Difference, 'message'> & {
    readonly heading: string;
    readonly diff?: string;
    readonly hints?: readonly string[];
  },
): Difference {
  const { request, heading, expected, found, diff = '', hints = [] } = parts;
  const lines = [
    `expected: ${expected}`,
    `found:    ${found}`,
    ...(diff === '' ? [] : diff.split('\n').map((line) => `  ${line}`)),
    ...hints,
  ];
  const place =
    request === undefined
      ? `${deployment.pinned.process}: ${heading}`
      : aboutRequestId(deployment, request, heading);
  return {
    ...(request !== undefined && { request }),
    expected,
    found,
    message: [place, ...lines].join('\n  '),
  };
}
