import { pathToFileURL } from 'node:url';
import { createParley } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { needShared, shared } from '../support/shared.ts';

test('replies that people wrote are read as well as the manual says they must be', async (context) => {
  needShared(context);
  const { score } = await import(pathToFileURL(shared('replies/score.mjs')).href);
  const kinds = await score(createParley, shared('replies/replies.jsonl'));
  const share = (result: string, ...names: string[]) => {
    const sum = (count) => names.reduce((total, name) => total + count(kinds[name]), 0);
    return sum((kind) => kind[result]) / sum(({ right, missed, wrong }) => right + missed + wrong);
  };
  const answers = ['yes', 'no', 'pick', 'number'];
  expect(share('right', ...answers)).toBeGreaterThanOrEqual(0.75);
  expect(share('wrong', ...answers, 'asks back', 'something else', 'unsure')).toBeLessThanOrEqual(0.005);
  expect(share('right', 'not an answer')).toBeGreaterThanOrEqual(0.85);
  expect(share('right', 'free text')).toBeGreaterThanOrEqual(0.98);
});
