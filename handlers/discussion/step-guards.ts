import type { Guard } from '../../engine/index.ts';
import { isObject } from '../../engine/values/json.ts';
import { questionIn } from '../../engine/values/question.ts';
import { dataOf, type DiscussionData, type Output, type Step } from './data.ts';

/** Has `complete` add to a handler's output. Anything that is no output is left for the engine to judge. */
function completing(complete: (output: Output, ...step: Parameters<Step>) => Output): Guard<DiscussionData> {
  return {
    review(result, context) {
      const output = result ?? {};
      return isObject(output) && !questionIn(output) ? complete(output, dataOf(context), context) : result;
    },
  };
}

/** A user's handler that leaves the step's part of the message unwritten has it written from its output. */
export function writing(part: keyof DiscussionData, step: Step): Guard<DiscussionData> {
  return completing((output, data, context) =>
    output[part] === undefined
      ? { ...step({ ...data, ...output } as DiscussionData, context), ...output }
      : output,
  );
}

/** Two steps share `where`, so what a handler leaves out of it is kept, or taken from the caller. */
export function locating(step: Step): Guard<DiscussionData> {
  return completing((output, data, context) => {
    const where = { ...data.where, ...output.where };
    const found = step({ where, askedOf: data.askedOf }, context).where ?? (output.where && where);
    return found ? { ...output, where: found } : output;
  });
}
