import type { OpenRequest, Run } from '../../../api/run.ts';
import { ParleyError } from '../../../values/errors.ts';
import type { PromptSession } from '../core/prompt-session.ts';

/** Opens the picker for one of these requests of a stored run, and gives the run afterwards. */
export async function askOnce(
  session: Omit<PromptSession, 'stop' | 'seen'>,
  run: Run,
  requests: readonly OpenRequest[],
): Promise<Run> {
  if (requests.length === 0) {
    throw new ParleyError(
      'NOT_OPEN',
      `expected run ${run.id} to have such a question open, but it has none.`,
      { run: run.id },
    );
  }
  const { pickAndResolve } = await import('../picker/picker.ts');
  const moved = await pickAndResolve(
    { ...session, stop: new AbortController().signal, seen: new Set() },
    run,
    requests,
  );
  return moved ?? session.parley.get(run.id);
}
