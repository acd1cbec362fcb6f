import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { feelHolds } from '../../engine/model/feel/feel.ts';

test("the manual's table of conditions is true", () => {
  const page = readFileSync(new URL('../../docs/decisions.md', import.meta.url), 'utf8');
  const data = JSON.parse(/^With the data `(.*)`:$/m.exec(page)![1]!);
  const rows = [...page.matchAll(/^\| `(.+?)` +\| (true|false|missing|error) /gm)];
  const attempt = (text: string, unset: 'error' | 'false') => {
    try {
      return String(feelHolds(text, data, 0, unset));
    } catch {
      return undefined;
    }
  };
  expect(rows.length).toBeGreaterThan(10);
  for (const [, text, result] of rows) {
    expect(attempt(text!, 'error') ?? (attempt(text!, 'false') ? 'missing' : 'error'), text).toBe(result);
  }
});
