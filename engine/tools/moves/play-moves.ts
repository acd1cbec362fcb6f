import type { Parley, StartOptions } from '../../api/parley.ts';
import { isDoable } from '../../api/request-kinds.ts';
import type { Run } from '../../api/run.ts';
import type { VirtualClock } from '../../runtime/offline/virtual-clock.ts';
import { ParleyError } from '../../values/errors.ts';
import { listOf, show } from '../../values/wording.ts';
import type { MoveStep } from './moves-file.ts';

export interface PlayOptions {
  /** The clock that the Parley was created with. */
  readonly clock: VirtualClock;
  /** Names the moves in errors. */
  readonly file?: string;
  /** A run to play on. A `start` step then only checks what it expects. */
  readonly run?: string;
  /** Without `run`: what to start, as far as the first step does not say. */
  readonly start?: Pick<StartOptions, 'input' | 'startAt' | 'by'> & { readonly process: string };
}

/**
 * Plays the steps and gives the run after the last. Throws `UNEXPECTED_STATE` at the first expectation
 * that does not hold, and a rejection that no step expects under its own code.
 */
export async function playMoves(
  parley: Parley,
  steps: readonly MoveStep[],
  options: PlayOptions,
): Promise<Run> {
  const { clock, file } = options;
  let run =
    options.run === undefined ? await begin(parley, steps[0], options) : await parley.get(options.run);
  for (const [index, step] of steps.entries()) {
    try {
      run = await play(parley, run, step, clock);
      check(run, step);
    } catch (cause) {
      if (!(cause instanceof ParleyError)) throw cause;
      const message = `${file === undefined ? '' : `${file}: `}step ${index + 1}: ${cause.message}`;
      throw new ParleyError(cause.code, message, { ...cause.details, run: run.id }, { cause });
    }
  }
  return run;
}

function begin(parley: Parley, first: MoveStep | undefined, { start }: PlayOptions): Promise<Run> {
  const step = first?.start === undefined ? {} : first;
  const process = step.start ?? start?.process;
  if (process === undefined) {
    throw new ParleyError('INVALID_INPUT', 'expected the first step to "start" a process, but it does not.');
  }
  return parley.start(process, {
    input: step.input ?? start?.input,
    startAt: step.startAt ?? start?.startAt,
    by: step.by ?? start?.by,
  });
}

async function play(parley: Parley, run: Run, step: MoveStep, clock: VirtualClock): Promise<Run> {
  if (!step.refused) return act(parley, run, step, clock);
  const expected = `expected the step to be refused${step.refused === true ? '' : ` with ${step.refused}`}`;
  try {
    await act(parley, run, step, clock);
  } catch (thrown) {
    if (!(thrown instanceof ParleyError)) throw thrown;
    if (step.refused === true || step.refused === thrown.code) return parley.get(run.id);
    throw unexpected(`${expected}, but found ${thrown.code}: ${thrown.message}`);
  }
  throw unexpected(`${expected}, but it was accepted.`);
}

async function act(parley: Parley, run: Run, step: MoveStep, clock: VirtualClock): Promise<Run> {
  const { complete, output, choice, error, message, signal, correlationKey, payload, keep, by } = step;
  if (step.advanceMs !== undefined) {
    clock.advance(step.advanceMs);
    // Not `tick`: other runs in the store must not see this clock.
    return step.tick === false ? run : parley.next(run.id);
  }
  if ((message ?? signal) !== undefined)
    return parley.send(run.id, { message, signal, correlationKey, payload, keep, by });
  const request = step.request ?? run.open.find(({ element }) => element === complete)?.id ?? complete;
  return request === undefined ? run : parley.complete(run.id, request, { output, choice, error, by });
}

function check(run: Run, { status, open }: MoveStep): void {
  const cause = run.error ? ` ${run.error.message}` : '';
  if (status !== undefined && run.status !== status) {
    throw unexpected(`expected the status ${show(status)}, but found ${show(run.status)}.${cause}`);
  }
  if (open === undefined) return;
  const expected = open.toSorted();
  const found = run.open
    .filter(isDoable)
    .map(({ element }) => element)
    .toSorted();
  if (found.length !== expected.length || found.some((element, at) => element !== expected[at])) {
    throw unexpected(
      `expected ${listOf(expected, 'and')} to be open, but found ${listOf(found, 'and')}.${cause}`,
    );
  }
}

function unexpected(message: string): ParleyError {
  return new ParleyError('UNEXPECTED_STATE', message);
}
