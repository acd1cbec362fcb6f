import { expect, test } from 'vitest';
import { parseMoves, type MoveStep } from '../../engine/tools/moves/moves-file.ts';
import { playMoves } from '../../engine/tools/moves/play-moves.ts';
import { virtualClock } from '../../engine/runtime/offline/virtual-clock.ts';
import { parleyOn } from '../support/diagram.ts';
import { review, timerAfter } from './samples.ts';

async function play(xml: string, steps: MoveStep[]) {
  const clock = virtualClock();
  return playMoves(await parleyOn(xml, { clock }), parseMoves(steps, 'm.json'), { clock, file: 'm.json' });
}

test('steps are played by element or request id, and expected refusals move nothing', async () => {
  const run = await play(review, [
    { start: 'review', input: { v: 1 }, open: ['check'] },
    { message: 'nobody waits', refused: true, open: ['check'] },
    { request: 'check:1', output: { ok: true }, by: { kind: 'agent' }, open: ['ship'] },
    { complete: 'ship', choice: 'maybe', refused: 'INVALID_CHOICE' },
    { complete: 'ship', choice: 'no' },
  ]);
  expect(run).toMatchObject({ end: 'held', output: { v: 1, ok: true } });
});

test('time moves only when a step says so, and fires no other run', async () => {
  const clock = virtualClock();
  const parley = await parleyOn(timerAfter('P30D'), { clock });
  const other = await parley.start('main');
  const steps = [{ advanceMs: 30 * 86_400_000, tick: false, status: 'waiting' }, { advanceMs: 0 }] as const;
  expect((await playMoves(parley, steps, { clock, start: { process: 'main' } })).status).toBe('ended');
  expect((await parley.get(other.id)).status).toBe('waiting');
});

test.for([
  [{ status: 'ended' }, 'UNEXPECTED_STATE', 'expected the status "ended", but found "waiting"'],
  [{ open: [] }, 'UNEXPECTED_STATE', 'expected nothing to be open, but found "check"'],
  [{ open: ['ship'] }, 'UNEXPECTED_STATE', 'expected "ship" to be open, but found "check"'],
  [
    { complete: 'check', refused: true },
    'UNEXPECTED_STATE',
    'expected the step to be refused, but it was accepted',
  ],
  [
    { message: 'm', refused: 'TOO_LATE' },
    'UNEXPECTED_STATE',
    'expected the step to be refused with TOO_LATE, but found NOTHING_WAITS',
  ],
  [{ message: 'm' }, 'NOTHING_WAITS', ''],
] as const)('%j fails the play', async ([step, code, message]) => {
  await expect(play(review, [{ start: 'review' }, step])).rejects.toMatchObject({
    code,
    message: expect.stringContaining(`m.json: step 2: ${message}`),
  });
});

test.for([
  [{}, 'expected a list of steps'],
  [['a'], 'step 1: expected an object'],
  [[{ compelte: 'a' }], 'found "compelte". Did you mean "complete"?'],
  [JSON.parse('[{"__proto__":1}]'), 'found "__proto__"'],
  [[{ complete: 'a', message: 'm' }], 'expected one action, but found "complete" and "message"'],
  [[{ complete: 'a' }, { start: 'p' }], 'step 2: expected "start" in the first step only'],
  [[{ advanceMs: -1 }], 'expected "advanceMs" to be a whole number from 0 up, but found -1'],
  [[{ message: 'm', output: {} }], 'expected "output" only with "complete" or "request"'],
])('%j is refused', ([moves, message]) => {
  expect(() => parseMoves(moves, 'm.json')).toThrow(message);
});
