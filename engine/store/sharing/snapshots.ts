// A state can hold one text many times over: in the data, in a call's input, in a prompt. A large one is stored
// like a shared entry that copies only from itself.

import { crc32 } from 'node:zlib';
import type { Snapshot } from '../contract/journals.ts';
import { Assembler } from './assembler.ts';
import { IndexedText, partsOf } from './find-copies.ts';
import type { SharedText } from './parts.ts';

const leastShared = 64_000;
/** No state begins so, as its first line is JSON. */
const mark = 'shared ';

export function sharedSnapshot(snapshot: Snapshot): Snapshot {
  const { seq, state } = snapshot;
  if (state.length < leastShared) return snapshot;
  const bytes = Buffer.from(state);
  const parts = partsOf(new IndexedText(seq, bytes), []);
  const shared =
    mark + JSON.stringify({ seq, size: bytes.length, crc: crc32(bytes), parts } satisfies SharedText);
  return shared.length < 0.75 * state.length ? { seq, state: shared } : snapshot;
}

/** `undefined` if it is damaged. */
export function wholeSnapshot(snapshot: Snapshot): Snapshot | undefined {
  const { seq, state } = snapshot;
  if (!state.startsWith(mark)) return snapshot;
  try {
    const text = JSON.parse(state.slice(mark.length)) as SharedText;
    return { seq, state: new Assembler([text]).textOf(text).toString() };
  } catch {
    return undefined;
  }
}
