/** Text as it stands inside a JSON string. Neither database keeps a NUL or a lone surrogate as it is. */
export function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
