import { showStatusLine } from './terminal.ts';

/** Says what is being done now, and optionally how much of it is done. It is cheap to call often. */
export type Progress = (doing: string, count?: { readonly done: number; readonly total?: number }) => void;

const quietMs = 500;
const frameMs = 100;
const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

/** Shows a line on the terminal while work takes long. Without a terminal it shows nothing. */
export async function withProgress<T>(doing: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  const began = performance.now();
  let latest: Parameters<Progress> = [doing];
  let drawnAt = began + quietMs - frameMs;

  const draw = (): void => {
    const now = performance.now();
    if (now - drawnAt < frameMs * 0.9) return;
    drawnAt = now;
    const [text, count] = latest;
    const amount = count ? ` ${count.done}${count.total === undefined ? '' : ` of ${count.total}`}` : '';
    const frame = frames[Math.floor(now / frameMs) % frames.length]!;
    showStatusLine(`${frame} ${text}${amount} (${Math.floor((now - began) / 1000)} s)`);
  };

  const timer = setInterval(draw, frameMs);
  try {
    // Work that never yields starves the timer, so a report draws too.
    return await work((...report) => {
      latest = report;
      draw();
    });
  } finally {
    clearInterval(timer);
    showStatusLine('');
  }
}

/** Waits for a call that moves a run. */
export function running<T>(call: Promise<T>): Promise<T> {
  return withProgress('Running', () => call);
}
