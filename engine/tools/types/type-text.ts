export const literal = (value: unknown): string => JSON.stringify(value);

export function union(values: readonly string[]): string {
  return anyOf(values.map(literal));
}

export function anyOf(types: readonly string[]): string {
  return [...new Set(types)].join(' | ') || 'never';
}

export function comment(indent: string, text: string | undefined): string {
  return text ? `${indent}/** ${text.replaceAll('*/', '*\\/')} */\n` : '';
}
