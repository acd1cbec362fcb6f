import type { Option } from '../../engine/index.ts';
import { shapeOf } from '../../engine/values/form-schema.ts';
import type { JsonSchema } from '../../engine/values/json.ts';
import { confirms, isYesOrNo, mapReading, readOption, type Offer, type Reading } from '../reader/index.ts';
import { defaultValues } from './answers.ts';
import type { Shown } from './data.ts';
import { isNumbered } from './picks.ts';
import { confirmOption, type Subject } from './subject.ts';

/** The id of the option that the words pick. "Your recommendation" means one only if the message made it. */
export function readListed(data: Shown, text: string, options: readonly Option[]): Reading<string> {
  const indexOf = (id: unknown): number | undefined => {
    const index = options.findIndex((option) => option.id === id);
    return index < 0 ? undefined : index;
  };
  const offer = {
    question: data.question,
    names: namesOf(options),
    isNumbered: !data.reply.other && isNumbered(options),
    recommended: indexOf(data.advice?.recommended),
    byDefault: data.advice ? indexOf(defaultValues(data)?.answer) : undefined,
  };
  return mapReading(readOption(text, offer), (index) => options[index]!.id);
}

function namesOf(options: readonly Option[]): Offer['names'] {
  return options.map(({ id, label }) => (label ? [id, label] : [id]));
}

/** Whether "yes" or "ok" could be an answer in itself. Then nothing is read back, as a yes could mean either. */
export function takesYesAsAnswer({ options, schema }: Pick<Subject, 'options' | 'schema'>): boolean {
  const names = [...namesOf(options.filter((option) => option !== confirmOption)), ...namesIn(schema)];
  return isYesOrNo(names) || names.flat().some((name) => /^yes\b/i.test(name) || confirms(name));
}

/** The labels of the values that a schema lists, for itself or for its only field. */
function namesIn(schema: JsonSchema | undefined): Offer['names'] {
  if (schema === undefined) return [];
  const { picks, members } = shapeOf(schema, schema);
  const listed = members.length === 1 ? shapeOf(schema, members[0]!.part).picks : picks;
  return (listed ?? []).map(({ label }) => [label]);
}
