import './engine/values/package-folder.ts';
import { AssertionError } from 'node:assert';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type {} from 'vitest';
import { bundled } from './bundled.ts';
import type { Entry } from './engine/api/entry.ts';
import { formatJournal } from './engine/journal/journal-file.ts';
import { describeFinding, summarizeExploration } from './engine/tools/explore/describe-exploration.ts';
import type { Exploration } from './engine/tools/explore/exploration.ts';
import { explore as exploreWith, type ExploreOptions } from './engine/tools/explore/explore.ts';
import { describeCoverage, describeResult, summarizeReplay } from './engine/tools/replay/describe-replay.ts';
import type { Recordings } from './engine/tools/replay/recordings.ts';
import { redact as redactFields } from './engine/tools/replay/redact.ts';
import { replay as replayWith, type ReplayOptions, type ReplayReport } from './engine/tools/replay/replay.ts';
import { ParleyError } from './engine/values/errors.ts';
import { listOf } from './engine/values/wording.ts';
import { writeAtomically } from './engine/values/write-file.ts';

export type { Invariants, PathState } from './engine/api/testing.ts';
export type { Exploration, PathFinding } from './engine/tools/explore/exploration.ts';
export type { ExploreOptions } from './engine/tools/explore/explore.ts';
export type { Coverage } from './engine/runtime/offline/coverage.ts';
export type { Recordings } from './engine/tools/replay/recordings.ts';
export type { ReplayOptions, ReplayReport, ReplayResult } from './engine/tools/replay/replay.ts';

/** Writes a journal to a file, without the values of the fields in `redact`. */
export async function saveRecording(
  file: string,
  journal: readonly Entry[],
  { redact = [] }: { readonly redact?: readonly string[] } = {},
): Promise<void> {
  const { entries, unmatched } = redactFields(journal, redact);
  if (unmatched.length > 0) {
    throw new ParleyError(
      'INVALID_OPTION',
      `redact: the journal has no field ${listOf(unmatched)}, so nothing was written.`,
    );
  }
  await mkdir(dirname(file), { recursive: true });
  await writeAtomically(file, formatJournal(entries));
}

/** Plays recordings against today's diagrams. A difference is in the report, and is not thrown. */
export function replay(recordings: Recordings, options: ReplayOptions = {}): Promise<ReplayReport> {
  return replayWith(recordings, options, bundled);
}

export interface AssertReplayOptions extends ReplayOptions {
  /** The percentage of steps and flows that the recordings have to pass between them. */
  readonly minCoverage?: number;
}

/** Throws an `AssertionError`, which any test runner shows, unless every recording replays. */
export async function assertReplays(recordings: Recordings, options?: AssertReplayOptions): Promise<void> {
  assertPassed(await matchers.toReplay(recordings, options));
}

/** Walks every path of a process. What it finds is in the report, and is not thrown. */
export function explore(process: string, options: ExploreOptions = {}): Promise<Exploration> {
  return exploreWith(process, options, bundled);
}

/** Throws an `AssertionError` if exploring finds anything, or does not get to the bottom. */
export async function assertExplores(process: string, options?: ExploreOptions): Promise<void> {
  assertPassed(await matchers.toExplore(process, options));
}

interface MatcherResult {
  readonly pass: boolean;
  readonly message: () => string;
}

function assertPassed({ pass, message }: MatcherResult): void {
  if (!pass) throw new AssertionError({ message: message() });
}

/** For `expect.extend`. */
export const matchers = {
  async toReplay(
    recordings: Recordings,
    { minCoverage = 0, ...options }: AssertReplayOptions = {},
  ): Promise<MatcherResult> {
    const report = await replay(recordings, options);
    // Not a verdict: `.not.toReplay()` must not pass on a file that is missing.
    const unreadable = report.results.find(({ outcome }) => outcome === 'unreadable');
    if (unreadable) throw new ParleyError('UNREADABLE_FILE', unreadable.problem!);
    const parts = report.results.filter(({ outcome }) => outcome === 'differs').map(describeResult);
    if (!(report.coverage.percent >= minCoverage))
      parts.push(`${describeCoverage(report.coverage)}, which is less than ${minCoverage}%`);
    return {
      pass: parts.length === 0,
      message: () => [...parts, summarizeReplay(report)].join('\n\n'),
    };
  },

  async toExplore(process: string, options?: ExploreOptions): Promise<MatcherResult> {
    const exploration = await explore(process, options);
    const { findings, isComplete } = exploration;
    const parts = findings.map((finding) => describeFinding(finding, JSON.stringify(finding.moves)));
    return {
      pass: findings.length === 0 && isComplete,
      message: () => [...parts, summarizeExploration(exploration)].join('\n\n'),
    };
  },
};

declare module 'vitest' {
  interface Matchers {
    toReplay(options?: AssertReplayOptions): Promise<void>;
    toExplore(options?: ExploreOptions): Promise<void>;
  }
}
