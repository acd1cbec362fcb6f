import { withholdsAnswer } from '../reader/index.ts';
import { hasWords, schemaOf, validValues } from './answers.ts';
import type { Shown, Values } from './data.ts';
import { closingConfirmation, literalValues } from './literal-reply.ts';
import { namedIn, pickedIn } from './picks.ts';

/** What leaves nothing to judge: an option's id, label or number, or a form that came with no other words. */
export function exactValues(data: Shown): Values {
  const { reply, options, stillOpen } = data;
  // Nearly every reply is an option's id and nothing else, as a channel sends it.
  const isId =
    reply.data === undefined && stillOpen.length === 1 && options.some(({ id }) => id === reply.text);
  if (isId && stillOpen[0] === 'answer') return { answer: reply.text };
  if (isId && stillOpen[0] === 'harness') return { harness: reply.text };
  if (data.open) return exactHarnessValues(data);
  if (options.length === 0 && schemaOf(data) === undefined) return {};
  return !hasWords(reply.text) || isExactPick(data, reply.text) ? literalValues(data) : {};
}

/** A number that is typed as "something else" is the person's own answer, and no place in the list. */
export function isExactPick({ reply, options }: Shown, text: string): boolean {
  return (reply.other ? namedIn : pickedIn)(text, options) !== undefined;
}

function exactHarnessValues(data: Shown): Values {
  const { reply, options, stillOpen } = data;
  if (!stillOpen.includes('harness')) return validValues(data, literalValues(data));

  const text = reply.text?.trim() ?? '';
  const pick = text.replace(closingConfirmation, '').trim();
  if (hasWords(pick) && !isExactPick(data, text) && !isExactPick(data, pick)) {
    // The words have to be read, and may be about the harness. Only the form's repositories stand apart from them.
    const { repositories } = literalValues({ ...data, reply: { ...reply, text: '' } });
    return validValues(data, { repositories });
  }
  const { harness, repositories } = literalValues(data);
  const isNamed = options.length > 0 || !withholdsAnswer(harness ?? '');
  return validValues(data, { harness: isNamed && harness, repositories }, options.length === 0);
}
