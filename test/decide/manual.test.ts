import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluateFeel, feelHolds } from '../../engine/model/feel/feel.ts';

const page = readFileSync(new URL('../../docs/guides/conditions.md', import.meta.url), 'utf8');

test("the manual's table of conditions is true", () => {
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

test("the manual's table of dates and times is true", () => {
  const [section] = /^### Dates and times$.*?^## /ms.exec(page)!;
  const rows = [...section.matchAll(/^\| `(.+?)` +\| (?:`(.+?)`|an error) /gm)];
  expect(rows.length).toBeGreaterThan(5);
  for (const [, text, result] of rows) {
    const evaluate = () => evaluateFeel(text!, {}, 0);
    if (result === undefined) expect(evaluate, text).toThrow('to give a value');
    else expect(JSON.stringify(evaluate()).replaceAll('"', ''), text).toBe(result);
  }
});
