import type { Engine } from '../../../api/engine.ts';
import { isFinal, type OpenRequest, type Run } from '../../../api/run.ts';
import { isForPerson } from '../../../present/open-requests.ts';
import { watchRun } from '../../../present/watch-run.ts';
import { addresseeOf } from '../../../values/audience.ts';
import { messageOf } from '../../../values/errors.ts';
import { isObject, type JsonObject } from '../../../values/json.ts';
import type { OpenChannels } from '../core/posting-channels.ts';
import { onError } from '../output/exit-status.ts';
import { tell, warn } from '../output/terminal.ts';

/** The run itself says where, so that a worker which shares its store, or carries it on, posts to the same place. */
export function postedTo(github: string | undefined, input: JsonObject): JsonObject {
  const { postTo = {} } = input;
  return github !== undefined && isObject(postTo) ? { ...input, postTo: { github, ...postTo } } : input;
}

interface Asking {
  readonly openChannels: OpenChannels;
  readonly stop: AbortSignal;
  /** Other programs have the run too, so a question may be answered elsewhere. */
  readonly isShared: boolean;
}

/** Waits until the run has finished, or cannot be moved from here. It rejects if GitHub refuses the token or the place. */
export async function askOnGitHub(
  engine: Engine,
  id: string,
  { openChannels, stop, isShared }: Asking,
): Promise<void> {
  const isAnswerable = (request: OpenRequest): boolean => {
    const to = addresseeOf(request);
    return (
      isForPerson(request) && (to?.id === undefined || engine.people.accountsOf(to).github !== undefined)
    );
  };
  const isOver = ({ status, open, pending }: Run): boolean =>
    isFinal(status) || status === 'incident' || (!isShared && !pending && !open.some(isAnswerable));

  const over = new AbortController();
  const signal = AbortSignal.any([stop, over.signal]);
  tell(`Run ${id} waits for a reply on GitHub. Ctrl-C stops.`);
  await Promise.all([
    watchRun(engine.parley, id, { until: isOver, signal, onError }).finally(() => over.abort()),
    ...openChannels(engine, { stop: signal, run: id }).map((channel) =>
      channel.untilStopped().finally(() => over.abort()),
    ),
  ]);
  if (stop.aborted) return;
  // The record stands whether or not its question's comment can be changed.
  for (const channel of openChannels(engine, { stop, run: id })) {
    await channel
      .post()
      .catch((error: unknown) => warn(`a comment could not be brought up to date. ${messageOf(error)}`));
  }
}
