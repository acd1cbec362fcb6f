import type { Coverage } from '../../runtime/offline/coverage.ts';
import { addTo } from '../../values/collections.ts';
import { counted } from '../../values/wording.ts';
import type { ReplayReport, ReplayResult } from './replay.ts';

const indented = (text: string): string => text.replace(/^/gm, '  ');

/** What there is to say of one recording, under its name. */
export function describeResult({ recording, outcome, difference, problem }: ReplayResult): string {
  if (outcome === 'unreadable') return problem!;
  const heading = `${recording}: ${{ same: 'the same', differs: 'differs', updated: 'updated' }[outcome]}`;
  return [
    heading,
    ...[difference?.message, problem].flatMap((text) => (text === undefined ? [] : [indented(text)])),
  ].join('\n');
}

/** What could not be checked, each thing once, and then the counts. */
export function summarizeReplay({ results }: ReplayReport): string {
  const unchecked = new Map<string, string[]>();
  for (const { recording, unchecked: things } of results) {
    for (const thing of things) addTo(unchecked, thing, recording);
  }
  const where = (names: readonly string[]): string =>
    results.length === 1 ? '' : ` in ${names[0]}${names.length > 1 ? ` and ${names.length - 1} more` : ''}`;
  const words = { same: 'the same', differs: 'different', updated: 'updated', unreadable: 'unreadable' };
  const counts = Object.entries(words).flatMap(([outcome, word]) => {
    const { length } = results.filter((result) => result.outcome === outcome);
    return length > 0 ? [`${length} ${word}`] : [];
  });
  return [
    ...[...unchecked].map(([thing, names]) => `Not checked${where(names)}: ${thing}.`),
    `${counted(results.length, 'recording')}: ${counts.join(', ')}.`,
  ].join('\n');
}

export function describeCoverage({ percent, processes }: Coverage): string {
  const lines = processes.flatMap(({ process, steps, flows }) => {
    const parts = Object.entries({ steps, flows });
    return [
      `${process}: ${parts.map(([name, { total, missed }]) => `${total - missed.length} of ${total} ${name}`).join(', ')}`,
      ...parts.flatMap(([name, { missed }]) =>
        missed.length > 0 ? [`  ${name} never passed: ${missed.join(', ')}`] : [],
      ),
      ...(steps.reached ? [`  reached, but never passed: ${steps.reached.join(', ')}`] : []),
    ];
  });
  return [...lines, `Coverage: ${percent}%`].join('\n');
}
