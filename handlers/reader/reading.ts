/** Why a reply settles nothing. The follow-up speaks to it. */
export type Gap =
  | 'blank'
  | 'unsure'
  | 'indifferent'
  | 'puzzled'
  | 'question'
  | 'later'
  | 'away'
  | 'condition'
  | 'negated'
  | 'several'
  | 'yes or no'
  | 'ambiguous date'
  | 'unread';

export type NoAnswer = { readonly kind: 'refusal' } | { readonly kind: 'none'; readonly gap: Gap };

/** `plain` accounts for every word of the reply. `likely` does not, and has to be read back. */
export type Reading<Value> = { readonly kind: 'plain' | 'likely'; readonly value: Value } | NoAnswer;

export function plain<Value>(value: Value): Reading<Value> {
  return { kind: 'plain', value };
}

export function likely<Value>(value: Value): Reading<Value> {
  return { kind: 'likely', value };
}

export function none(gap: Gap): NoAnswer {
  return { kind: 'none', gap };
}

export function hasValue<Value>(reading: Reading<Value>): reading is Exclude<Reading<Value>, NoAnswer> {
  return reading.kind === 'plain' || reading.kind === 'likely';
}

export function mapReading<From, To>(reading: Reading<From>, map: (value: From) => To): Reading<To> {
  return hasValue(reading) ? { kind: reading.kind, value: map(reading.value) } : reading;
}
