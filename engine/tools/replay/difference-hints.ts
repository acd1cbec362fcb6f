import type { Entry } from '../../api/entry.ts';
import { describeEntry } from '../../journal/entry-sentence.ts';
import { elementIn } from '../../journal/request-id.ts';
import { resolverOf } from '../../runtime/actor/resolver.ts';
import type { Playback } from '../../runtime/offline/playback.ts';
import type { RecordedMove } from '../../runtime/offline/recording-index.ts';
import { listOf, show } from '../../values/wording.ts';

/** What follows a difference: the moves that were refused or left over, and the answers that are missing. */
export function hintsOn(
  { run, objections }: Playback,
  recording: readonly Entry[],
  lost: readonly RecordedMove[],
  isLive: boolean,
): string[] {
  const { deployment, state } = run;
  const hints = [...objections]
    .filter(([{ type }]) => type === 'resolved' || type === 'asked')
    .slice(0, 1)
    .map(([move, why]) => {
      const hint =
        isLive && why.startsWith('nothing is bound') ? ' A live replay needs the handlers module.' : '';
      return `${move.request} cannot take what was recorded: ${why}${hint}`;
    });
  for (const move of lost.slice(0, 3))
    hints.push(`left over: ${describeEntry(move, { bundles: deployment.bundles })}`);
  if (lost.length > 3) hints.push(`left over: ${lost.length - 3} more answers.`);
  const opened = new Set(recording.flatMap((entry) => (entry.type === 'opened' ? [entry.request] : [])));
  const missing = [...state.requests.values()].filter(
    (request) => !opened.has(request.id) && resolverOf(deployment, request) !== 'clock',
  );
  if (missing.length > 0)
    hints.push(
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
      !deployment.definitions.processes.has(node.callee)
    ) {
      hints.push(`${node.id} calls ${show(node.callee)}, which is not among the diagrams.`);
    }
  }
  return hints;
}
