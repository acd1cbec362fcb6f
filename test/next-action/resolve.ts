import { scratch } from '../support/scratch.ts';
import { parleyWith } from '../support/diagram.ts';

export const id = 'Process_NextAction';

export const line = (task_id: string, status: string, more = {}) =>
  `${JSON.stringify({ task_id, status, ...more })}\n`;

export const ledgerOf = (content: string | Uint8Array) =>
  `${scratch({ 'ledger.jsonl': content })}/ledger.jsonl`;

/** The run for task `a` on a ledger with this content. */
export async function resolve(content: string | Uint8Array, input = {}) {
  const parley = await parleyWith();
  return parley.start(id, { input: { task_id: 'a', ledger: ledgerOf(content), ...input } });
}

export const verdictOn = async (content: string | Uint8Array, input = {}): Promise<any> =>
  (await resolve(content, input)).output;
