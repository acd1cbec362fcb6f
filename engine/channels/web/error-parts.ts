/** A message about a step reads `file:line element: sentence`. Any other has no `place`. */
export function errorParts({ message, element }: { readonly message: string; readonly element?: string }): {
  place?: string;
  sentence: string;
} {
  const mark = ` ${element}: `;
  const at = element === undefined ? -1 : message.indexOf(mark);
  if (at < 0) return { sentence: message };
  return { place: `${message.slice(0, at)} ${element}`, sentence: message.slice(at + mark.length) };
}
