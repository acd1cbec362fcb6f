/** An escape, a POSIX class such as `[:alpha:]`, or a count without a minimum such as `{,3}`. */
const pieces = /\\u\{|\\.|\[:[a-z]+:\]|\{,\d+\}/gs;

/** The pieces that mean the same with the `u` flag as without. `\p{L}` and another language's `\A` do not. */
const harmless = /^\\(?:[bBcdDfknrsStuvwWx]|[^a-zA-Z])$/;

/**
 * JSON Schema asks for the `u` flag, which refuses much that tools write, such as `[\w-.]` and `\_`. Such a pattern
 * is read without the flag, unless a piece of it would then be taken for plain letters in silence.
 */
export function compilePattern(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    const needsFlag = pattern.match(pieces)?.some((piece) => !harmless.test(piece));
    return needsFlag ? new RegExp(strictlySpelt(pattern), 'u') : new RegExp(pattern);
  }
}

/** Writes as `\xNN` each sign that has a backslash, and each hyphen beside a class such as `\w`. */
function strictlySpelt(pattern: string): string {
  const signOrClass = /\\([ -/:-@[-`{-~])|(-?)(\\[dDsSwW]|\\[pP]\{[^}]*\})(-?)/g;
  const escaped = (sign = ''): string => sign && `\\x${sign.charCodeAt(0).toString(16)}`;
  return pattern.replace(signOrClass, (_, sign?: string, before?: string, set = '', after?: string) =>
    [escaped(sign), escaped(before), set, escaped(after)].join(''),
  );
}
