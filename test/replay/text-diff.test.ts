import { expect, test } from 'vitest';
import { diffOf } from '../../engine/runtime/offline/text-diff.ts';

const numbered = (count: number, word: string) => Array.from({ length: count }, (_, n) => `${word} ${n}`);
const diff = (old: string[], now: string[]) =>
  diffOf({ text: old.join('\n') }, { text: now.join('\n') }).split('\n');

test('each change is shown with two lines on either side', () => {
  const old = numbered(12, 'line');
  expect(diff(old, old.with(3, 'new').toSpliced(11, 1))).toEqual([
    '  …',
    '    line 1',
    '    line 2',
    '-   line 3',
    '+   new',
    '    line 4',
    '    line 5',
    '  …',
    '    line 9',
    '    line 10',
    '-   line 11',
  ]);
  expect(diff(old, old)).toEqual(['']);
});

test('a change too large to search is shown whole, and cut short', () => {
  const [head, tail] = [numbered(5, 'head'), numbered(5_000, 'tail')];
  const middle = numbered(50_000, 'line');
  const shown = diff([...head, ...middle, ...tail], [...head, ...middle.toReversed(), ...tail]);
  expect(shown.slice(0, 5)).toEqual(['  …', '    head 3', '    head 4', '-   line 0', '-   line 1']);
  expect(shown.slice(60)).toEqual(['  … and more']);
});
