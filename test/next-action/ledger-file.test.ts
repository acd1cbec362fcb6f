import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { line, resolve, verdictOn } from './resolve.ts';

// In UTF-16, these characters have the bytes of a line feed between them. The filler spans several reads.
const role = 'größe \u0a05\u4e00\u0a05';
const clean = line('b', 'RUNNING', { role }).repeat(3000) + line('a', 'COMPLETED', { role });
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.for(
  Object.entries({
    'a byte-order mark': `\uFEFF${clean}`,
    'UTF-16LE': utf16(clean),
    'UTF-16BE': utf16(clean).swap16(),
    CRLF: clean.replaceAll('\n', '\r\n'),
    'blank lines': `${clean}\n  \n\t`,
    'no last line break': clean.trimEnd(),
    'other letter case': clean.replace('COMPLETED', ' Completed'),
    'a long line': clean.replace('"b"', `"${'b'.repeat(300_000)}"`),
  }),
)('a ledger with %s gives the same verdict', async ([, content]) => {
  const verdict = await verdictOn(content);
  expect(verdict).toEqual(await verdictOn(clean));
  expect(verdict).toMatchObject({ next_action: { binding: { role } } });
  expect(verdict.reasons[0]).toContain('line 3001 ');
});

test.for([
  ['UTF-8', (text: string) => Buffer.from(text)],
  ['UTF-16', utf16],
] as const)('a last line in %s counts only once it is whole', async ([, encode]) => {
  const first = line('a', 'RUNNING');
  const bytes = encode(first + line('a', 'COMPLETED', { role: 'ö' }).trimEnd());
  for (
    let length = encode(first).length;
    length < bytes.length;
    length += length < bytes.length - 8 ? 7 : 1
  ) {
    expect(await verdictOn(bytes.subarray(0, length))).toMatchObject({ verdict: 'NEXT_ACTION_DEFERRED' });
  }
  expect((await verdictOn(bytes.subarray(0, -4))).reasons[1]).toContain(
    'Line 2 of the ledger is half written',
  );
  expect(await verdictOn(bytes)).toMatchObject({ ready: true });
});

test.for([
  ['{"task_id":"a","sta\n', 'found text that is not JSON'],
  [`{"task_id":"a","sta\n${line('a', 'COMPLETED')}`, 'found text that is not JSON'],
  ['[{"task_id":"a"}]', 'found a list'],
  [line('a', 'FAILED').repeat(2).replaceAll('\n', '\r'), 'found CR alone'],
  [line('a', 'COMPLETE'), 'Did you mean "COMPLETED"?'],
  ['{"status":"FAILED"}\n', 'expected task_id to be some text, but found nothing'],
  [line('a', 'FAILED', { fallback_status: true }), 'expected fallback_status to be text'],
  ['{"task_id":"a","status":"FAILED","chat_id":9007199254740993}\n', 'chat_id is a number too large'],
])('the broken line %j is an error with its number', async ([broken, message]) => {
  const { status, error } = await resolve(`${line('a', 'COMPLETED')}\n${broken}`);
  expect([status, error?.code]).toEqual(['incident', 'INVALID_INPUT']);
  expect(error?.message).toContain('ledger.jsonl:3: ');
  expect(error?.message).toContain(message);
});

test.for([
  line('b', 'DISPATCHED'),
  line('b', 'DISPATCHED').trimEnd(),
  line('b', 'DISPATCHED', { note: 'n'.repeat(20_000) }),
  line('b', 'RUNNING', { fallback_status: true, chat_id: 2 ** 60 }),
  '{"task_id":"b"}\n',
  '{"task_id":"b","status":7}',
])('the odd line %# matters only to its own task', async (odd) => {
  const ledger = line('a', 'COMPLETED') + line('b', 'COMPLETED') + odd;
  expect(await verdictOn(ledger)).toMatchObject({ ready: true });
  expect(await verdictOn(ledger, { summary_inputs: ['a', 'b'] })).toMatchObject({
    ready: true,
    summary_candidate: false,
    summary_inputs_completed: ['a'],
  });
  expect((await resolve(ledger, { task_id: 'b' })).error?.message).toContain('ledger.jsonl:3: expected');
});

test.for(['\n', ''])('a status that is not known matters only until the next line', async (end) => {
  const ledger = line('a', 'DISPATCHED') + line('a', 'COMPLETED').trimEnd() + end;
  expect(await verdictOn(ledger)).toMatchObject({ ready: true });
});

test('a line past the limit is refused', async () => {
  expect((await resolve(Buffer.alloc(17 * 2 ** 20, '{'))).error).toMatchObject({ code: 'LIMIT_EXCEEDED' });
});

test.for([
  ['missing.jsonl', 'no such file'],
  ['missing.db', 'no such file'],
  ['.', 'it is a folder'],
])('the ledger %s is an error, not a verdict', async ([name, message]) => {
  expect((await resolve('', { ledger: `${scratch()}/${name}` })).error).toMatchObject({
    code: 'UNREADABLE_FILE',
    message: expect.stringContaining(message!),
  });
});
