import { acceptAnswer } from '../calls/complete.ts';
import { messageOf } from '../errors.ts';
import { elementIn, type Entry, type Move, type Resolved, type Started } from '../journal/entry.ts';
import { describeEntry } from '../journal/entry-sentence.ts';
import type { PlainEntry } from '../journal/history.ts';
import type { Program } from '../load/program.ts';
import type { Observer } from '../machine/board.ts';
import { visibleTo } from '../machine/loop-names.ts';
import type { Request, State } from '../machine/state.ts';
import { acceptInput } from '../run/acceptance.ts';
import { decideBranch } from '../run/computed.ts';
import { dutyOf, expressionOf } from '../run/duty.ts';
import { LiveRun } from '../run/live-run.ts';
import type { Json, JsonObject } from '../values/json.ts';
import { listOf, show } from '../values/wording.ts';
import { differenceAt, essenceOf, firstDifference, isSameJson, type Difference } from './difference.ts';
import { Playback, type Cue } from './playback.ts';
import { hasPlaceholder, placeholders, redact } from './redact.ts';
import { begun } from './retrace.ts';

/** What all the replays of one call share. */
export interface Stage {
  readonly isLive: boolean;
  readonly observer: Observer;
  readonly setTime: (now: number) => void;
}

export interface Replayed {
  readonly difference: Difference | undefined;
  readonly unchecked: readonly string[];
  readonly journal: readonly Entry[];
  /** The text that would be recorded today, or why that would lose too much. */
  rerecord():
    { readonly entries: readonly Entry[] } | { readonly record: Json } | { readonly refusal: string };
}

/** A real clock moves on between a step's result and its entry, which a virtual one does not. */
const clockSlack = 1_000;

/** A run that lets the playback amend each move before it is made. */
class Take extends LiveRun {
  amend: (move: Move) => Move = (move) => move;

  override append(move: Move, now: number): void {
    super.append(this.amend(move), now);
  }
}

export async function replayJournal(
  program: Program,
  recording: readonly PlainEntry[],
  { isLive, observer, setTime }: Stage,
): Promise<Replayed> {
  const header = recording[0] as PlainEntry & Started;
  const { redacted } = header;
  setTime(Date.parse(header.at));
  const run = begun((state: State) => new Take(program, state, observer), header);
  const unchecked = new Set<string>();
  const hasSchemas = ({ sources }: Program['pinned']): boolean =>
    sources.some(({ kind }) => kind === 'schemas');
  const lacksSchemas = hasSchemas(header) && !hasSchemas(program.pinned);
  if (lacksSchemas) unchecked.add('the schemas of calls and records, which come with the handlers module');
  if (isLive) run.amend = amending(run, recording, unchecked);

  const playback = new Playback(run, recording, {
    isLive,
    firesTimers: true,
    onTime: setTime,
    trusts(request, cue) {
      if (cue?.type === 'resolved' && cue.resolver !== 'engine') return false;
      if (request.purpose === 'call' || request.purpose === 'record')
        return lacksSchemas || (redacted !== undefined && hasPlaceholder(request.data));
      const isHidden = redacted !== undefined && readsPlaceholder(program, request);
      if (isHidden) unchecked.add(`${request.node.id}, which reads redacted data`);
      return isHidden;
    },
    answer(request, cue) {
      const { output, choice, error, facts, by } = cue;
      const now = program.settings.clock.now();
      if (redacted && hasPlaceholder([output ?? null, facts ?? null, by ?? null])) {
        if (facts) unchecked.add(`${request.node.id}, which reads redacted data`);
        return cue;
      }
      if (facts && program.decision(request.node))
        return { ...cue, ...decideBranch(program, request, facts, now) };
      if (isLive) acceptAnswer(program, request, { output, choice, error }, by, now);
      return cue;
    },
  });
  for (const entry of recording) await playback.play(entry);
  await playback.finish();

  const journal = redacted && isLive ? () => redact(run.unsaved, redacted).entries : () => run.unsaved;
  const lost = (): Cue[] =>
    playback.leftover.filter((cue) => cue.type === 'resolved' && cue.resolver === 'outside');
  const remarks = (): string[] => remarksOn(playback, recording, lost(), isLive);
  let difference = isLive && !redacted ? refusedInput(program, header) : undefined;
  const isRefused = difference !== undefined;
  difference ??= firstDifference(program, recording, run.unsaved, remarks);
  if (difference && redacted && isLive)
    difference = firstDifference(program, recording, journal(), remarks) ?? difference;
  return {
    difference,
    unchecked: [...unchecked],
    journal: run.unsaved,
    rerecord() {
      const isCutShort =
        run.state.outcome === undefined &&
        (lost().length > 0 || recording.some(({ type }) => type === 'finished'));
      if (!isCutShort && !isRefused) return { entries: journal() };
      return {
        refusal: `today's run does not get to the end of it. ${isLive ? 'Record' : 'Try a live replay, or record'} it again.`,
      };
    },
  };
}

function refusedInput(program: Program, { input }: Started): Difference | undefined {
  try {
    acceptInput(program, program.processes[0]!, input);
    return undefined;
  } catch (thrown) {
    return differenceAt(program, {
      heading: 'the input is refused.',
      expected: 'the run starts.',
      found: messageOf(thrown),
    });
  }
}

function remarksOn(
  { run, objections }: Playback,
  recording: readonly Entry[],
  lost: readonly Cue[],
  isLive: boolean,
): string[] {
  const { program, state } = run;
  const remarks = [...objections]
    .filter(([{ type }]) => type === 'resolved' || type === 'asked')
    .slice(0, 1)
    .map(([cue, why]) => {
      const hint =
        isLive && why.startsWith('nothing is bound') ? ' A live replay needs the handlers module.' : '';
      return `${cue.request} cannot take what was recorded: ${why}${hint}`;
    });
  for (const cue of lost.slice(0, 3)) remarks.push(`left over: ${describeEntry(cue)}`);
  if (lost.length > 3) remarks.push(`left over: ${lost.length - 3} more answers.`);
  const opened = new Set(recording.flatMap((entry) => (entry.type === 'opened' ? [entry.request] : [])));
  const missing = [...state.requests.values()].filter(
    (request) => !opened.has(request.id) && dutyOf(program, request) !== 'clock',
  );
  if (missing.length > 0)
    remarks.push(
      `missing: the recording has no answer to ${listOf(
        missing.map(({ id }) => id),
        'and',
      )}.`,
    );
  const calls = new Set(
    recording.flatMap((entry) =>
      entry.type === 'opened' && entry.kind === 'call' ? [elementIn(entry.request)] : [],
    ),
  );
  for (const { node, purpose } of state.requests.values()) {
    if (
      purpose === 'task' &&
      calls.has(node.id) &&
      node.callee !== undefined &&
      !program.library.processes.has(node.callee)
    ) {
      remarks.push(`${node.id} calls ${show(node.callee)}, which is not among the diagrams.`);
    }
  }
  return remarks;
}

/** Whether the engine's own work at a request depends on a redacted value. */
function readsPlaceholder(program: Program, request: Request): boolean {
  const { node, purpose, region } = request;
  const data = visibleTo(
    request,
    purpose === 'condition' || purpose === 'rearm' ? region.frame.data : request.data,
  );
  const hidden = Object.keys(data).filter((key) => hasPlaceholder(data[key]));
  if (hidden.length === 0 || purpose === 'check' || purpose === 'resume') return false;
  const isDecision = program.decision(node) && (purpose === 'task' || purpose === 'choice');
  const texts = isDecision
    ? [...program.library.sources.values()].filter(({ kind }) => kind === 'decision')
    : purpose === 'choice'
      ? node.outgoing.map(({ condition }) => condition)
      : [expressionOf(request)];
  const mentions = (name: string): boolean => texts.some((each) => each?.text.includes(name));
  const reaches = (value: Json | undefined): boolean =>
    typeof value !== 'object' || value === null || Array.isArray(value)
      ? hasPlaceholder(value)
      : Object.entries(value).some(([key, field]) => mentions(key) && reaches(field)) ||
        (hasPlaceholder(value) && !Object.keys(value).some(mentions));
  return hidden.some((key) => mentions(key) && reaches(data[key]));
}

/** Where today's step differs from the recorded one only by the clock or by redaction, the recorded one counts. */
function amending(
  run: LiveRun,
  recording: readonly PlainEntry[],
  unchecked: Set<string>,
): (move: Move) => Move {
  const { redacted } = recording[0] as Started;
  const isSteps = (move: Move | PlainEntry): move is Cue =>
    move.type === 'asked' ||
    move.type === 'faulted' ||
    move.type === 'notified' ||
    (move.type === 'resolved' && (move.resolver === 'handler' || move.resolver === 'judge'));
  const recorded = new Map<string, Cue[]>();
  const claimedAt = new Map<string, number>();
  for (const entry of recording)
    if (isSteps(entry)) recorded.set(entry.request, [...(recorded.get(entry.request) ?? []), entry]);

  return (move) => {
    if (move.type === 'attempted') claimedAt.set(move.request, run.program.settings.clock.now());
    const cue = isSteps(move) ? recorded.get(move.request)?.shift() : undefined;
    if (cue === undefined) return move;
    const { seq: _, at, ...known } = cue;
    const slack = clockSlack + Date.parse(at) - (claimedAt.get(cue.request) ?? Date.parse(at));
    const [expected, found] = [essenceOf(cue), { ...essenceOf(move) } as Record<string, Json | undefined>];
    for (const field of ['deadline', 'retryAt']) {
      if (Math.abs(Date.parse(expected[field] as string) - Date.parse(found[field] as string)) <= slack)
        found[field] = expected[field];
    }
    if (isSameJson(expected, found as JsonObject, redacted && fitsRedacted)) return known;
    const request = run.state.requests.get(cue.request);
    const isMisled =
      cue.type === 'resolved' &&
      (move.type === 'faulted' || String((move as Resolved).choice) !== String(cue.choice));
    if (!redacted || !isMisled || !hasPlaceholder(request?.data)) return move;
    unchecked.add(`${elementIn(cue.request)}, which does not come to the recorded result on redacted data`);
    return known;
  };
}

/** A placeholder stands for anything, and so does the mark that a message cut it short. */
function fitsRedacted(expected: Json | undefined, found: Json | undefined): boolean {
  if (typeof expected !== 'string' || !hasPlaceholder(expected)) return false;
  const [first, ...pieces] = expected.replaceAll(']…', ']').split(placeholders) as [string, ...string[]];
  const last = pieces.pop() ?? '';
  if (typeof found !== 'string')
    return found !== undefined && first === '' && last === '' && pieces.length === 0;
  let at = first.length;
  for (const piece of pieces) {
    at = found.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return found.startsWith(first) && found.slice(at).endsWith(last);
}
