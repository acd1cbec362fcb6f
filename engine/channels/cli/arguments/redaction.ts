import type { Entry } from '../../../api/entry.ts';
import { redact } from '../../../tools/replay/redact.ts';
import { listOf } from '../../../values/wording.ts';
import { warn } from '../output/terminal.ts';
import { repeated } from './parameters.ts';

export const redactOption = {
  redact: repeated('--redact <field>', "take this field's value out of the journal, wherever it was copied"),
};

export function redacted(journal: readonly Entry[], given: readonly string[]): readonly Entry[] {
  const fields = given
    .flatMap((each) => each.split(','))
    .map((field) => field.trim())
    .filter((field) => field !== '');
  const { entries, unmatched } = redact(journal, fields);
  if (unmatched.length > 0)
    warn(`the journal has no field ${listOf(unmatched)} to redact. Look through it before you share it.`);
  return entries;
}
