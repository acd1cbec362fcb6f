const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Hands `work` a signal that aborts at Ctrl-C, SIGTERM or SIGHUP. A second one ends the command at once. */
export async function untilStopped<T>(work: (stop: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const release = (): void => signals.forEach((signal) => process.off(signal, stop));
  const stop = (): void => {
    release();
    controller.abort();
  };
  signals.forEach((signal) => process.on(signal, stop));
  // Signal listeners do not keep Node alive, and it would leave in the middle of a wait.
  const alive = setInterval(() => {}, 2 ** 30);
  try {
    return await work(controller.signal);
  } finally {
    clearInterval(alive);
    release();
  }
}

export function aborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    else signal.addEventListener('abort', () => resolve(undefined), { once: true });
  });
}
