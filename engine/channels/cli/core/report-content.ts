import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Entry } from '../../../api/entry.ts';
import type { ReportContent } from '../../../api/web.ts';
import { outlineOf } from '../../../journal/outline.ts';
import { elementIn, pathIn } from '../../../journal/request-id.ts';
import { SequelIndex } from '../../../present/sequel-index.ts';
import { describeResult } from '../../../tools/replay/describe-replay.ts';
import { replay } from '../../../tools/replay/replay.ts';
import { ParleyError } from '../../../values/errors.ts';
import { isDiagramFile, isJournalFile, mayBeDiagramFile } from '../../../values/file-kinds.ts';
import { readText } from '../../../values/read-file.ts';
import { counted } from '../../../values/wording.ts';
import type { Host } from '../arguments/command.ts';
import { isBundledName } from '../arguments/process-choice.ts';
import { withProgress } from '../output/progress.ts';
import { withEngine } from './with-engine.ts';

type Subjects = Record<'recordings' | 'diagrams' | 'names', string[]>;

/** A folder counts as diagrams if it has some, and no journal. */
export async function sortSubjects(subjects: readonly string[], host: Host): Promise<Subjects> {
  const sorted: Subjects = { recordings: [], diagrams: [], names: [] };
  for (const subject of subjects) {
    const files = await readdir(subject, { recursive: true }).catch(() => [subject]);
    const isDrawn = mayBeDiagramFile(subject) || (files.some(isDiagramFile) && !files.some(isJournalFile));
    sorted[isBundledName(subject, host) ? 'names' : isDrawn ? 'diagrams' : 'recordings'].push(subject);
  }
  return sorted;
}

export function ofStoredRun(host: Host, store: string, id: string): Promise<ReportContent> {
  return withEngine(host, { store }, async (engine) => {
    const { parley } = engine;
    const [{ status, error, output, subject }, traces, journal] = [
      await parley.get(id),
      await parley.trace(id),
      await outlineOf(engine.pages(id)),
    ];
    const outcome = { status, error, output };
    const sequels = await new SequelIndex(engine, journal).outcomes();
    return {
      shows: 'path',
      title: traces[0]!.name,
      subtitle: subject === undefined ? `Run ${id}` : `${subject} · Run ${id}`,
      traces,
      journal,
      sequels,
      outcome,
    };
  });
}

/** Recordings are replayed, so the page shows them on today's diagrams. */
export async function ofRecordings(
  host: Host,
  files: readonly string[],
  diagrams: readonly string[],
): Promise<ReportContent> {
  const { results, coverage, traces } = await withProgress('Replaying', (progress) =>
    replay(
      files,
      { diagrams, onProgress: (done, total) => progress('Replaying', { done, total }) },
      host.bundled,
    ),
  );
  const unreadable = results.filter(({ outcome }) => outcome === 'unreadable');
  if (unreadable.length > 0)
    throw new ParleyError('INVALID_JOURNAL', unreadable.map(describeResult).join('\n'));
  const remarks = results.filter(({ outcome }) => outcome === 'differs').map(describeResult);
  if (results.length > 1) {
    const of = coverage.processes.map(
      ({ process }) => traces.find((trace) => trace.process === process)!.name,
    );
    const subtitle = `${results.length} recordings pass ${coverage.percent}% of the steps and flows of ${new Intl.ListFormat('en').format(of)}.`;
    return { shows: 'coverage', title: 'Coverage', subtitle, traces, remarks };
  }
  const { recording, journal } = results[0]!;
  const started = journal[0]?.type === 'started' ? journal[0].process : undefined;
  const ordered = traces.toSorted(
    (one, other) => Number(other.process === started) - Number(one.process === started),
  );
  const outcome = outcomeIn(journal);
  const subtitle = outcome ? recording : `${recording}, which stops before the run has finished`;
  return {
    shows: 'path',
    title: ordered[0]?.name ?? recording,
    subtitle,
    traces: ordered,
    journal,
    outcome,
    remarks,
  };
}

function outcomeIn(journal: readonly Entry[]): ReportContent['outcome'] {
  const finished = journal.find((entry) => entry.type === 'finished');
  if (finished === undefined) return undefined;
  const { status, error, end } = finished;
  const record = journal
    .filter((entry) => entry.type === 'resolved')
    .findLast(({ request }) => pathIn(request) === '' && elementIn(request) === end);
  return { status, error, output: record?.output };
}

/** Those that are named or supplied, places to begin first, and then all that they call. */
export function ofDiagrams(
  host: Host,
  diagrams: readonly string[],
  names: readonly string[],
): Promise<ReportContent> {
  return withEngine(host, { diagrams, missingCalls: 'wait' }, async ({ parley }) => {
    const all = parley.processes().toSorted((one, other) => Number(other.entry) - Number(one.entry));
    const shown = new Set(
      all.filter(({ supplied, bundledAs = '' }) => supplied || names.includes(bundledAs)),
    );
    for (const { calls } of shown) for (const each of all) if (calls.includes(each.id)) shown.add(each);
    const traces = await Promise.all(
      [...shown].map(async ({ id, name, file, supplied, bundledAs }) => ({
        process: id,
        name,
        xml: await readText(supplied ? file : join(host.bundled.folder, `${bundledAs}.bpmn`)),
        elements: [],
        flows: [],
      })),
    );
    return {
      shows: 'diagrams',
      title: traces[0]?.name ?? 'Diagrams',
      subtitle: counted(traces.length, 'process', 'processes'),
      traces,
    };
  });
}
