import { shapeOf, type JsonSchema, type Option } from '../../engine/index.ts';
import { isYesOrNo, type Offer } from '../reader/index.ts';
import { defaultValues } from './answers.ts';
import type { Shown } from './data.ts';
import { isNumbered } from './picks.ts';

/** The options as the reader takes them. "Your recommendation" means one only if the message made it. */
export function offerOf(data: Shown, options: readonly Option[]): Offer {
  const indexOf = (id: unknown): number | undefined => {
    const index = options.findIndex((option) => option.id === id);
    return index < 0 ? undefined : index;
  };
  return {
    question: data.question,
    names: namesOf(options),
    isNumbered: isNumbered(options),
    recommended: indexOf(data.advice?.recommended),
    byDefault: data.advice ? indexOf(defaultValues(data)?.answer) : undefined,
  };
}

function namesOf(options: readonly Option[]): Offer['names'] {
  return options.map(({ id, label }) => (label ? [id, label] : [id]));
}

/** To such a question, "yes" is always its own answer, and never a yes to what was read back. */
export function isYesOrNoQuestion(options: readonly Option[], schema: JsonSchema | undefined): boolean {
  const picks = schema === undefined ? [] : (shapeOf(schema, schema).picks ?? []);
  return isYesOrNo([...namesOf(options), ...picks.map(({ label }) => [label])]);
}
