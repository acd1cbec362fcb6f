// Keeps within the secondary limits of GitHub's "Rate limits for the REST API". Whoever goes beyond one has to stop all
// calls for a time, and would then read no replies either.

import { pause } from '../../values/pause.ts';
import { hour, minute } from '../../values/written-time.ts';

/** So many calls in a minute go out at once, and further ones with this many milliseconds between them. */
const paces = { read: { burst: 100, gap: 100 }, write: { burst: 15, gap: 1_000 } };
/** GitHub allows 500, and the token's account may comment elsewhere too. */
export const mostCommentsPerHour = 450;

export class Pace {
  readonly #now: () => number;
  readonly #stop: AbortSignal;
  /** When the calls of the last minute went out, or are to. */
  readonly #calls = { read: [] as number[], write: [] as number[] };
  #comments: number[] = [];

  constructor(now: () => number, stop: AbortSignal) {
    this.#now = now;
    this.#stop = stop;
  }

  /** Resolves when the next call of this kind may go out. */
  async wait(kind: keyof typeof paces): Promise<void> {
    const [now, { burst, gap }] = [this.#now(), paces[kind]];
    const calls = (this.#calls[kind] = this.#calls[kind].filter((at) => at > now - minute));
    const delay = calls.length < burst ? 0 : Math.min(gap, calls.at(-1)! + gap - now);
    calls.push(now + Math.max(0, delay));
    if (delay > 0) await pause(delay, this.#stop);
  }

  get mayComment(): boolean {
    this.#comments = this.#comments.filter((at) => at > this.#now() - hour);
    return this.#comments.length < mostCommentsPerHour;
  }

  noteComment(): void {
    this.#comments.push(this.#now());
  }
}
