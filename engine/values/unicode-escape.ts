/** The text as JSON's `\uXXXX` escapes, for characters that would hide or disturb what is shown. */
export function unicodeEscaped(text: string): string {
  return text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
