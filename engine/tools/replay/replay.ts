import type { Recovery } from '../../api/bundle.ts';
import type { Bound, Entry, Started } from '../../api/entry.ts';
import type { ParleyOptions, ProcessTrace } from '../../api/parley.ts';
import { journalFormats, rulesOf } from '../../journal/formats.ts';
import { formatJournal } from '../../journal/journal-file.ts';
import { diagramsOf, historyOf } from '../../journal/migrations.ts';
import { throwIfAny } from '../../model/faults.ts';
import { nodesIn } from '../../model/graph.ts';
import type { Process } from '../../model/model.ts';
import { headerOf } from '../../runtime/actor/live-run.ts';
import { carriedOver } from '../../runtime/deployment/carried-over.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { Deployments } from '../../runtime/deployment/deployments.ts';
import {
  loadDefinitions,
  type Bundled,
  type LoadedDefinitions,
} from '../../runtime/deployment/loaded-definitions.ts';
import { settingsOf } from '../../runtime/deployment/settings.ts';
import { CoverageTracker, type Coverage } from '../../runtime/offline/coverage.ts';
import { RunTracker } from '../../runtime/offline/run-tracker.ts';
import type { Difference } from '../../runtime/offline/difference.ts';
import { virtualClock } from '../../runtime/offline/virtual-clock.ts';
import { MemoryStore } from '../../store/memory/memory-store.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { listOf, show } from '../../values/wording.ts';
import { writeAtomically } from '../../values/write-file.ts';
import { boundWithKept, checkKept, keptSteps } from './kept-steps.ts';
import { readRecordings, type Recording, type Recordings } from './recordings.ts';
import type { ReplayContext, Replayed } from './replay-context.ts';
import { replayJournal } from './replay-journal.ts';
import { replayRecord } from './replay-record.ts';
import { keepingResults } from './rewording.ts';

/** Without `diagrams`, the files that the journals name are read. */
export interface ReplayOptions extends Omit<ParleyOptions, 'store' | 'clock'> {
  /** Runs today's handlers and judges, and takes only replies, messages and time from the recording. */
  readonly live?: boolean;
  /**
   * With `live`: the ids of the elements whose handlers and judges do not run, such as a model's, in every process
   * that has them. For an ad-hoc sub-process it keeps the choices, and the chosen steps run.
   */
  readonly keepRecorded?: readonly string[];
  /** Writes each file that differs again, as today's run goes, unless that stops short of the recording's end. */
  readonly update?: boolean;
  /** The input that a bare record came from. */
  readonly input?: object;
  readonly onProgress?: (done: number, total: number | undefined) => void;
}

export interface ReplayResult {
  /** The file, or `run ID`. */
  readonly recording: string;
  readonly outcome: 'same' | 'differs' | 'updated' | 'unreadable';
  readonly difference?: Difference;
  /** Why it could not be read, or was not updated. */
  readonly problem?: string;
  /** What this replay could not check. */
  readonly unchecked: readonly string[];
  /** The run as it goes today. */
  readonly journal: readonly Entry[];
}

export interface ReplayReport {
  /** Whether every recording is the same, or has been updated. */
  readonly ok: boolean;
  readonly results: readonly ReplayResult[];
  /** Of the user's processes, and of the bundled ones that a recording starts. */
  readonly coverage: Coverage;
  /** All that the recordings passed, in those processes and the ones that they call. */
  readonly traces: readonly ProcessTrace[];
}

export async function replay(
  given: Recordings,
  options: ReplayOptions,
  bundled: Bundled,
): Promise<ReplayReport> {
  const { live = false, keepRecorded = [], update = false, input, onProgress, ...loading } = options;
  const kept = keptSteps(keepRecorded);
  const recordings = (await readRecordings(given, (count) => onProgress?.(count, undefined))).filter(
    ({ isFound, content }) =>
      !isFound ||
      !('record' in content) ||
      bundled.bundles.some((bundle) => bundle.recover?.(content.record, undefined)),
  );
  if (recordings.length === 0) {
    const place = [given]
      .flat()
      .filter((each) => typeof each === 'string')
      .join(', ');
    throw new ParleyError(
      'UNREADABLE_FILE',
      `${place && `${place}: `}expected journals or records, but found none.`,
    );
  }
  const clock = virtualClock();
  const returned = new Map<string, unknown>();
  const setup = keepingResults({ ...loading, clock }, returned);
  const journals = recordings.flatMap(({ content }) => ('journal' in content ? [content.journal] : []));
  const loaded = await definitionsFor(journals, setup, bundled);
  const bounds = journals.map((journal) => headerOf(journal).bound);
  throwFaults(loaded, bounds, (id) => !live || kept.has(id));
  checkKept(kept, [...loaded.definitions.processes.values()], bounds);
  const deployments = new Deployments(loaded, new MemoryStore(1));
  const coverageTracker = recordings.length === 1 ? new RunTracker() : new CoverageTracker();
  const contextFor = (format: number, isLive: boolean): ReplayContext => ({
    isLive,
    kept,
    hasTodaysWording: rulesOf(format).hasTodaysWording,
    observer: coverageTracker.observer,
    results: returned,
    clock,
  });
  const used = new Set<Deployment>();
  const known = new Map<string, Deployment>();

  async function deploymentFor(
    { process, format, bound }: Omit<Deployment['pinned'], 'sources'>,
    isLive: boolean,
  ): Promise<Deployment> {
    const key = JSON.stringify([process, format, isLive, (isLive && kept.size === 0) || bound]);
    if (!known.has(key))
      known.set(
        key,
        (
          await deployments.forEdited({ process, format }, (each, today) =>
            isLive ? boundWithKept(today, carriedOver(bound, each), kept) : carriedOver(bound, each),
          )
        ).deployment,
      );
    used.add(known.get(key)!);
    return known.get(key)!;
  }

  async function play({ content }: Recording): Promise<Replayed> {
    if ('error' in content) throw content.error;
    if ('journal' in content) {
      const header = headerOf(content.journal);
      const { process, sources } = header;
      if (!loaded.definitions.processes.has(process)) {
        const files = sources.flatMap(({ kind, file }) => (kind === 'diagram' ? [file] : []));
        throw new ParleyError(
          'UNKNOWN_PROCESS',
          `expected the process ${show(process)}, which was recorded from ${listOf(files, 'and')}, but no diagram that was read has it. Replay from the folder where it was recorded, or name the diagrams.`,
        );
      }
      const replayed = await replayJournal(
        await deploymentFor(header, live),
        historyOf(content.journal),
        contextFor((content.journal[0] as Started).format, live),
      );
      const unused = input === undefined ? [] : ['the input that was given, as a journal has its own'];
      return { ...replayed, unchecked: [...replayed.unchecked, ...unused] };
    }
    for (const bundle of bundled.bundles) {
      const recovery = bundle.recover?.(content.record, input as JsonObject | undefined);
      // Today's judges cannot rule on a question of which only the wording is known.
      const isLive = live && input !== undefined;
      if (recovery) return playRecord(bundle.process, content.record, recovery, isLive);
    }
    const kinds = listOf(bundled.bundles.filter((bundle) => 'recover' in bundle).map(({ name }) => name));
    throw new ParleyError(
      'INVALID_INPUT',
      `expected a journal, or a record of ${kinds}, but found ${show(content.record)}.`,
    );
  }

  /** A record does not say which format it was written in, so each is tried, today's first. */
  async function playRecord(
    process: string,
    record: Json,
    recovery: Recovery,
    isLive: boolean,
  ): Promise<Replayed> {
    let todays: Replayed | undefined;
    for (const format of journalFormats) {
      const deployment = await deploymentFor({ process, format, bound: {} }, isLive);
      const replayed = await replayRecord(deployment, record, recovery, contextFor(format, isLive));
      if (replayed.difference === undefined) return replayed;
      todays ??= replayed;
    }
    return todays!;
  }

  const results: ReplayResult[] = [];
  for (const recording of recordings) {
    results.push(await resultOf(recording, play, update));
    onProgress?.(results.length, recordings.length);
  }
  const { definitions, supplied } = loaded;
  const todays = (ids: readonly string[]): Process[] =>
    [...new Set(ids)].map((id) => definitions.processes.get(id)!);
  const counted = [...[...used].map(({ pinned }) => pinned.process), ...supplied];
  const reached = [...used].flatMap(({ processes }) => processes.map(({ id }) => id));
  return {
    ok: results.every(({ outcome }) => outcome === 'same' || outcome === 'updated'),
    results,
    coverage: coverageTracker.coverage(todays(counted)),
    traces: coverageTracker.traces(definitions, todays([...counted, ...reached])),
  };
}

function definitionsFor(
  journals: readonly (readonly Entry[])[],
  options: ParleyOptions,
  bundled: Bundled,
): Promise<LoadedDefinitions> {
  const diagrams = options.diagrams?.length ? options.diagrams : diagramsOf(journals);
  // A call that a handler stood in for needs no callee. Where one that was entered is missing, the replay says so.
  return loadDefinitions(settingsOf({ ...options, diagrams, missingCalls: 'wait' }), bundled);
}

/** A decision that was made in code needs no table, where its result is taken from the recording. */
function throwFaults(
  loaded: LoadedDefinitions,
  recorded: readonly Bound[],
  isTaken: (element: string) => boolean,
): void {
  const slots = recorded.flatMap((bound) => Object.values(bound));
  const taken = new Set(slots.flatMap((each) => Object.values(each ?? {}).flat()).filter(isTaken));
  const decidedInCode = nodesIn(loaded.definitions.processes.values()).filter(
    ({ id, decision }) => decision && taken.has(id),
  );
  throwIfAny(loaded.faults.filter(({ element }) => !decidedInCode.some(({ id }) => id === element)));
}

async function resultOf(
  recording: Recording,
  play: (recording: Recording) => Promise<Replayed>,
  update: boolean,
): Promise<ReplayResult> {
  const { name } = recording;
  let replayed: Replayed;
  try {
    replayed = await play(recording);
  } catch (thrown) {
    if (!(thrown instanceof ParleyError)) throw thrown;
    const { code, message } = thrown;
    const base = { recording: name, unchecked: [], journal: [] };
    if (code === 'INVALID_START')
      return {
        ...base,
        outcome: 'differs',
        difference: { expected: 'the run starts.', found: message, message },
      };
    return {
      ...base,
      outcome: 'unreadable',
      problem: message.startsWith(name) ? message : `${name}: ${message}`,
    };
  }
  const { difference, unchecked, journal } = replayed;
  const result = { recording: name, unchecked, journal };
  if (difference === undefined) return { ...result, outcome: 'same' };
  if (!update) return { ...result, outcome: 'differs', difference };
  const today = recording.isFile ? replayed.rerecord() : { refusal: 'it is no file.' };
  if ('refusal' in today)
    return { ...result, outcome: 'differs', difference, problem: `Not updated: ${today.refusal}` };
  await writeAtomically(
    name,
    'entries' in today ? formatJournal(today.entries) : `${JSON.stringify(today.record, undefined, 2)}\n`,
  );
  return { ...result, outcome: 'updated', difference };
}
