import { bold, green, lines, red, type Text } from './terminal.ts';

/** Colours a report of a replay or an exploration: its heading, and the lines of its diff. */
export function paintReport(report: string): Text {
  return lines(
    ...report.split('\n').map((line, at) => {
      if (at === 0) return bold(line);
      return /^ {6}- /.test(line) ? red(line) : /^ {6}\+ /.test(line) ? green(line) : line;
    }),
  );
}
