import type { Request } from '../../machine/state.ts';
import { expressionsIn } from '../../model/mappings.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { dataReadAt, evaluatedAt } from '../../runtime/offline/engine-reads.ts';
import type { Json } from '../../values/json.ts';
import { hasPlaceholder, placeholders } from './redact.ts';

/** Whether the engine's own work at a request depends on a redacted value. */
export function readsPlaceholder(deployment: Deployment, request: Request): boolean {
  const data = dataReadAt(request);
  const hidden = Object.keys(data).filter((key) => hasPlaceholder(data[key]));
  if (hidden.length === 0) return false;
  const texts = textsAt(deployment, request);
  const mentions = (name: string): boolean => texts.some((each) => each.includes(name));
  const reaches = (value: Json | undefined): boolean =>
    typeof value !== 'object' || value === null || Array.isArray(value)
      ? hasPlaceholder(value)
      : Object.entries(value).some(([key, field]) => mentions(key) && reaches(field)) ||
        (hasPlaceholder(value) && !Object.keys(value).some(mentions));
  return hidden.some((key) => mentions(key) && reaches(data[key]));
}

/** For a decision, all the DMN files, since it may require others. */
function textsAt(deployment: Deployment, request: Request): string[] {
  const files = [...deployment.definitions.sources.values()].filter(({ kind }) => kind === 'decision');
  return evaluatedAt(deployment, request).flatMap((each) => {
    if ('facts' in each) return files.map(({ text }) => text);
    return ('isFeel' in each ? [each] : expressionsIn([each])).map(({ text }) => text);
  });
}

/** A placeholder stands for anything, and so does the mark that a message cut it short. */
export function fitsRedacted(expected: Json | undefined, found: Json | undefined): boolean {
  if (typeof expected !== 'string' || !hasPlaceholder(expected)) return false;
  const [first, ...pieces] = expected.replaceAll(']…', ']').split(placeholders) as [string, ...string[]];
  const last = pieces.pop() ?? '';
  if (typeof found !== 'string')
    return found !== undefined && first === '' && last === '' && pieces.length === 0;
  let at = first.length;
  for (const piece of pieces) {
    at = found.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return found.startsWith(first) && found.slice(at).endsWith(last);
}
