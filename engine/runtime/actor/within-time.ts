/** Rejects when the time is up or `giveUp` aborts, whether or not `work` heeds its signal. */
export async function withinTime<Result>(
  milliseconds: number,
  lateError: () => Error,
  work: (signal: AbortSignal) => Result | Promise<Result>,
  giveUp?: AbortSignal,
): Promise<Result> {
  giveUp?.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  const stop = (): void => controller.abort(giveUp!.reason);
  const timer = setTimeout(() => controller.abort(lateError()), milliseconds);
  giveUp?.addEventListener('abort', stop);
  try {
    return await Promise.race([work(signal), aborted]);
  } finally {
    clearTimeout(timer);
    giveUp?.removeEventListener('abort', stop);
  }
}
