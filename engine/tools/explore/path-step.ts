import type { JsonObject } from '../../values/json.ts';
import type { MoveStep } from '../moves/moves-file.ts';

/** A step of a moves file, with what exploring has to remember of it. */
export interface PathStep {
  readonly move: MoveStep;
  /** In place of a move: the timer or deadline that fires at once, due or not. No moves file can say that. */
  readonly fires?: string;
  /** The request's id without its occurrences, by which loops are counted. */
  readonly name?: string;
  /** Set if the step can bring data: the path of the instance that gets it. */
  readonly carriesTo?: string;
  /** Names in its data whose values only had to fit a schema, and may still be chosen to suit a condition. */
  readonly loose?: readonly string[];
  /** Names in its data that were chosen for a condition. */
  readonly chosen?: readonly string[];
}

export function dataOf({ move }: PathStep): JsonObject | undefined {
  return move.input ?? move.payload ?? move.output ?? move.error?.data;
}

/** The step with these values added to its input, payload, output or error. */
export function withData(step: PathStep, candidate: JsonObject): PathStep {
  const { move, chosen = [] } = step;
  const field = move.start !== undefined ? 'input' : move.signal === undefined ? 'output' : 'payload';
  const data = { ...dataOf(step), ...candidate };
  return {
    ...step,
    move: move.error ? { ...move, error: { ...move.error, data } } : { ...move, [field]: data },
    chosen: [...chosen, ...Object.keys(candidate)],
  };
}
