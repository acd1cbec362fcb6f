import {
  createRequestStateCodec,
  type RequestStateCodec,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { PickerOptions } from '../../api/mcp.ts';
import { ParleyError } from '../../values/errors.ts';

/** What a call remembers between rounds. The client holds it, as `requestState`, so it outlives a restart. */
export interface Round {
  readonly run: string;
  /** The last one is the question that the client was to put. */
  readonly offered: readonly string[];
  readonly remarks: readonly string[];
}

/** A person may leave a picker open for as long as its question is, and their answer must still count. */
const ttlSeconds = 365 * 24 * 60 * 60;

function codecFor({ secret }: PickerOptions): RequestStateCodec<Round> {
  return createRequestStateCodec({ key: secret(), ttlSeconds });
}

export function signRound(picker: PickerOptions, round: Round): Promise<string> {
  return codecFor(picker).mint(round);
}

/** A server without pickers takes none, although another that has the same secret may have signed it. */
export async function roundIn(
  picker: PickerOptions | undefined,
  context: ServerContext,
): Promise<Round | undefined> {
  const state = context.mcpReq.requestState();
  if (typeof state !== 'string') return undefined;
  const round =
    picker &&
    (await codecFor(picker)
      .verify(state, context)
      .catch(() => undefined));
  if (round) return round;
  throw new ParleyError(
    'INVALID_INPUT',
    'expected the requestState that this server gave, but found another. No answer was recorded; workflow_next shows what is open.',
  );
}
