import { AssertionError } from 'node:assert';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type {} from 'vitest';
import { bundled } from './bundled.ts';
import * as engine from './engine/index.ts';
import type {
  Entry,
  Exploration,
  ExploreOptions,
  Recordings,
  ReplayOptions,
  ReplayReport,
} from './engine/index.ts';

export type {
  Coverage,
  Exploration,
  ExploreOptions,
  PathFinding,
  Invariants,
  PathState,
  Recordings,
  ReplayOptions,
  ReplayReport,
  ReplayResult,
} from './engine/index.ts';

/** Writes a journal to a file, without the values of the fields in `redact`. */
export async function saveRecording(
  file: string,
  journal: readonly Entry[],
  { redact = [] }: { readonly redact?: readonly string[] } = {},
): Promise<void> {
  const { entries, unmatched } = engine.redact(journal, redact);
  if (unmatched.length > 0) {
    throw new engine.ParleyError(
      'INVALID_OPTION',
      `redact: the journal has no field ${engine.listOf(unmatched)}, so nothing was written.`,
    );
  }
  await mkdir(dirname(file), { recursive: true });
  await engine.writeAtomically(file, engine.formatJournal(entries));
}

/** Plays recordings against today's diagrams. A difference is in the report, and is not thrown. */
export function replay(recordings: Recordings, options: ReplayOptions = {}): Promise<ReplayReport> {
  return engine.replay(recordings, options, bundled);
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
  return engine.explore(process, options, bundled);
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
    const failures = report.results.filter(
      ({ outcome }) => outcome === 'differs' || outcome === 'unreadable',
    );
    // Not a verdict: `.not.toReplay()` must not pass on a file that is missing.
    const unreadable = failures.find(({ outcome }) => outcome === 'unreadable');
    if (unreadable) throw new engine.ParleyError('UNREADABLE_FILE', unreadable.problem!);
    const parts = failures.map(engine.describeResult);
    if (!(report.coverage.percent >= minCoverage))
      parts.push(`${engine.describeCoverage(report.coverage)}, which is less than ${minCoverage}%`);
    return {
      pass: parts.length === 0,
      message: () => [...parts, engine.summarizeReplay(report)].join('\n\n'),
    };
  },

  async toExplore(process: string, options?: ExploreOptions): Promise<MatcherResult> {
    const exploration = await explore(process, options);
    const { findings, isComplete } = exploration;
    const parts = findings.map((finding) => engine.describeFinding(finding, JSON.stringify(finding.moves)));
    return {
      pass: findings.length === 0 && isComplete,
      message: () => [...parts, engine.summarizeExploration(exploration)].join('\n\n'),
    };
  },
};

declare module 'vitest' {
  interface Matchers {
    toReplay(options?: AssertReplayOptions): Promise<void>;
    toExplore(options?: ExploreOptions): Promise<void>;
  }
}
