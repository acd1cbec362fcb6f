import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { find, paragraphsOn } from '../package/declarations.ts';
import { root } from './page.ts';

export const declared = (file: string, name: string): any => find(join(root, file), name)!.nodes![0];

/** The first paragraph of a comment is for the manual, and the rest for whoever changes the code. */
export function summaryOf(file: string, name: string, node = declared(file, name)) {
  const [summary = ''] = paragraphsOn(join(root, file), node);
  expect(summary, `${file}: ${name} needs a comment, which the manual shows`).not.toBe('');
  return summary;
}

/** Where each value that a file imports by itself is declared. */
export async function originsIn(file: string) {
  const origins = new Map<unknown, { file: string; name: string }>();
  const imports = readFileSync(join(root, file), 'utf8').matchAll(/^import \{ (\w+) \} from '(.*)';$/gm);
  for (const [, name, path] of imports) {
    const origin = { file: join(dirname(file), path!), name: name! };
    origins.set((await import(join(root, origin.file)))[origin.name], origin);
  }
  return origins;
}
