import type { Option } from '../../engine/index.ts';
import type { Exchange } from './data.ts';
import { namedIn, pickedIn } from './picks.ts';

const heading = /^(?:The options|The only option I see):$/m;
const item = /^(?:\d+\.|-) (.*)$/;
const labelAndId = /^(.+) \(([^()]+)\)$/;

/** A record does not hold its options, but the discussion's own message lists them. */
export function listedIn(asked: string): string[] {
  const lines = asked.split(heading)[1]?.split('\n\n')[0]?.split('\n') ?? [];
  return lines.flatMap((line) => item.exec(line)?.[1] ?? []);
}

/** The listed option that the reply picks exactly, if `answer` is something else. */
export function pickAgainst(answer: unknown, { asked, answered = '' }: Exchange[number]): string | undefined {
  const titles = listedIn(asked);
  const options = titles.map((title): Option => {
    const [, label, id = title] = labelAndId.exec(title) ?? [];
    return { id, label };
  });
  const picked = pickedIn(answered, options);
  if (picked === undefined || answer === undefined) return undefined;
  // "Copy (fast)" may be a label with its id, or all of an id.
  const names = [picked, { id: titles[options.indexOf(picked)]! }];
  return typeof answer === 'string' && names.some((name) => namedIn(answer, [name])) ? undefined : picked.id;
}
