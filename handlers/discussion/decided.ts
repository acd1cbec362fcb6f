import type { DiscussionInput } from '../../schemas/discussion-input.ts';
import { harnessFields } from '../../schemas/discussion-parts.ts';
import type { DiscussionRecord } from '../../schemas/discussion-record.ts';
import { allowsOther, validValues } from './answers.ts';
import type { DiscussionData, Values } from './data.ts';

export interface Decision {
  readonly values: Values;
  readonly record: DiscussionRecord;
}

export function fieldsOf({ open }: DiscussionInput): readonly (keyof Values)[] {
  return open ? harnessFields.filter((field) => open.includes(field)) : ['answer'];
}

/** What earlier records settle of the caller's question, oldest first. For each field the latest counts. */
export function decisionsOf(input: DiscussionData): readonly Decision[] {
  if (!input.decided && !input.recalled) return [];
  const decisions: Decision[] = [];
  let wanted = fieldsOf(input);
  for (const record of earlierRecords(input).toReversed()) {
    if (wanted.length === 0) break;
    if (!matches(input, record)) continue;
    const valid = validValues(
      input,
      record,
      allowsOther(input) && (input.open !== undefined || record.other === true),
    );
    const given = wanted.filter((field) => field in valid && !record.stillOpen?.includes(field));
    if (given.length === 0) continue;
    decisions.unshift({ values: Object.fromEntries(given.map((field) => [field, valid[field]])), record });
    wanted = wanted.filter((field) => !given.includes(field));
  }
  return decisions;
}

/** The remembered one comes after those of the caller's that are known to be older. */
function earlierRecords({ decided, recalled }: DiscussionData): readonly DiscussionRecord[] {
  if (!recalled) return decided ?? [];
  const timeOf = ({ exchange }: DiscussionRecord): number => Date.parse(exchange.at(-1)?.at ?? '');
  const place = (decided ?? []).findLastIndex((record) => timeOf(record) < timeOf(recalled)) + 1;
  return (decided ?? []).toSpliced(place, 0, recalled);
}

function matches({ open, id }: DiscussionInput, record: DiscussionRecord): boolean {
  if (record.determinedBy !== 'asked') return false;
  return open !== undefined || (record.outcome === 'settled' && Boolean(id) && record.id === id);
}

export function decidedValues(input: DiscussionData): Values {
  const values: Values = {};
  for (const decision of decisionsOf(input)) Object.assign(values, decision.values);
  return values;
}

export function isDecided(input: DiscussionData): boolean {
  if (!input.decided && !input.recalled) return false;
  const values = decidedValues(input);
  return fieldsOf(input).every((field) => field in values);
}
