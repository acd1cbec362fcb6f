export interface Words {
  /** What the author wrote, whole. */
  readonly own: string;
  readonly quoted: string;
}

const quote = /^ {0,3}>/;
const fence = /^ {0,3}(`{3,}|~{3,})/;
/** GitHub masks the addresses in a reply by email. */
const address = /\*\*\*@\*\*\*\.\*\*\*|@(?:\w+\.)?github\.com/;

/** Parts a comment into its author's words and what it quotes, in Markdown or as a mail program does. */
export function wordsIn(comment: string): Words {
  const lines = comment.split(/\r?\n/);
  const isQuoted = lines.map(() => false);
  let openFence: string | undefined;
  for (let at = 0; at < lines.length; at++) {
    const marks = fence.exec(lines[at]!)?.[1];
    if (openFence !== undefined) {
      if (marks?.startsWith(openFence)) openFence = undefined;
    } else if (marks && !lines[at]!.includes('`', lines[at]!.indexOf(marks) + marks.length)) {
      openFence = marks;
    } else if (quote.test(lines[at]!)) {
      isQuoted[at] = true;
    } else {
      const end = endOfAttribution(lines, at) ?? endOfCopiedMail(lines, at);
      if (end === undefined) continue;
      isQuoted.fill(true, at, end + 1);
      at = end;
    }
  }
  const own = lines.filter((_, at) => !isQuoted[at]);
  const quoted = lines.filter((_, at) => isQuoted[at]).map((line) => line.replace(/^[\s>]+/, ''));
  return { own: own.join('\n').trim(), quoted: quoted.join('\n').trim() };
}

/** "On 3 May, … wrote:" above a quote, on one line or wrapped onto two. In any language, it has a time and an address. */
function endOfAttribution(lines: readonly string[], at: number): number | undefined {
  const line = lines[at]!;
  const hasDate = /\d{4}|\d:\d\d/.test(line);
  const isWrapped = hasDate && /^(On|Am|Le|El|Il|Op|Em) /.test(line) && !line.trimEnd().endsWith(':');
  const end = isWrapped ? at + 1 : at;
  const text = lines
    .slice(at, end + 1)
    .join(' ')
    .trimEnd();
  // The second line of one is only its end. If that is a whole one, the first line is the author's own.
  if (isWrapped && /\d{4}|\d:\d\d/.test(lines[end] ?? '')) return undefined;
  const isAttribution = hasDate && text.endsWith(':') && (address.test(text) || /^On .* wrote:$/.test(text));
  const next = lines.slice(end + 1, end + 4).find((each) => each.trim() !== '');
  return isAttribution && quote.test(next ?? '') ? end : undefined;
}

/** Outlook and its like mark no line. They copy the mail under its headers, and GitHub's mails end in a known footer. */
function endOfCopiedMail(lines: readonly string[], at: number): number | undefined {
  const isRule = /^(_{10,}|-{3,} ?Original Message ?-{3,})\s*$/i.test(lines[at]!);
  const from = (isRule ? lines[at + 1] : lines[at]) ?? '';
  if (!/^(From|Von|De|Da|Van) ?: /.test(from) || !address.test(from)) return undefined;
  const footer = lines.findLastIndex((line) =>
    /You are receiving this because|Reply to this email directly|Message ID:/.test(line),
  );
  return footer > at ? footer : lines.length - 1;
}

/** The words without the question's tag, where that stands before or after them. */
export function withoutTag(words: string, tag: string): string {
  const name = `[\`*[(]{0,3}${tag}\\b[\`*\\])]{0,3}`;
  return words
    .replace(new RegExp(`^${name}(?:[:,.]| [-–—](?=\\s))?`, 'i'), '')
    .replace(new RegExp(`(?<=\\s)${name}$`, 'i'), '')
    .trim();
}
