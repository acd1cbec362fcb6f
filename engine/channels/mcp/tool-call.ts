import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  inputRequired,
  inputResponse,
  type CallToolResult,
  type ClientCapabilities,
  type Implementation,
  type InputRequiredResult,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { ParleyError } from '../../values/errors.ts';
import { asRemote } from '../../values/party.ts';
import { parseJson } from '../../values/read-file.ts';
import { schemaProblems } from '../../values/schema.ts';
import { interact } from './interact.ts';
import type { OpenPickers } from './open-pickers.ts';
import { pickerFor, recordPicked } from './picker.ts';
import { describeRun } from './run-report.ts';
import type { Arguments, Call, Tool } from './tool.ts';

export interface Connection extends Omit<Call, 'by'> {
  readonly server: Server;
  /** Only before revision 2026-07-28. Since then a call asks for input, and the client repeats it with that. */
  readonly pickers: OpenPickers | undefined;
}

/** The official client gives up after ten rounds of one call; further questions wait for the next. */
const mostRounds = 6;

export async function callTool(
  { engine, parley, options, news, server, pickers }: Connection,
  tool: Tool,
  given: Arguments,
  { mcpReq }: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const envelope = mcpReq.envelope as Readonly<Record<string, unknown>> | undefined;
  const client =
    (envelope?.[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? server.getClientVersion();
  const { elicitation } =
    (pickers
      ? server.getClientCapabilities()
      : (envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities)) ?? {};
  // An empty declaration means forms.
  const hasForms =
    options.picker !== 'off' &&
    elicitation !== undefined &&
    (elicitation.form !== undefined || elicitation.url === undefined);
  const call: Call = {
    engine,
    parley,
    options,
    news,
    by: asRemote({ kind: 'agent', id: given.actor ?? client?.name }),
  };
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), options.patience);
  const remarks: string[] = [];
  let id = given.instance;
  try {
    const round = pickers ? undefined : roundIn(mcpReq.requestState());
    if (round) {
      // The move was made in the first round, and must not be made again.
      id = round.run;
      remarks.push(...(round.remarks ?? []));
      const picked = inputResponse(mcpReq.inputResponses, 'reply');
      const remark =
        picked.kind === 'elicit' && (await recordPicked(call, id, round.offered.at(-1)!, picked));
      if (remark) remarks.push(remark);
    } else {
      const outcome = await tool.act(given, call);
      if ('result' in outcome) return resultOf(outcome.result);
      id = outcome.interact;
    }
    const offered = new Set(round?.offered);
    const { run, question } = await interact(call, id, {
      timeUp: AbortSignal.any([patience.signal, mcpReq.signal]),
      wait: given.wait === true,
      offer: hasForms && offered.size < mostRounds ? (pickers?.offer.bind(pickers) ?? 'handOver') : undefined,
      offered,
      remarks,
    });
    if (question) {
      return inputRequired({
        inputRequests: { reply: inputRequired.elicit(pickerFor(question)) },
        requestState: JSON.stringify({ run: id, offered: [...offered], remarks } satisfies Round),
      });
    }
    return resultOf({ ...(await describeRun(call, run)), ...(remarks.length > 0 && { remarks }) });
  } catch (error) {
    if (!(error instanceof ParleyError)) {
      options.onError(error);
      throw error;
    }
    const about = error.details.run ?? id;
    const run = about === undefined ? undefined : await parley.get(about).catch(() => undefined);
    const refusal = {
      error: { code: error.code, message: error.message },
      ...(run && (await describeRun(call, run))),
    };
    return { ...resultOf(refusal), isError: true };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * What a call remembers between rounds. It is not signed, so that it outlives a restart: it grants nothing,
 * as `workflow_next` hands the same out for any run, and the run checks whom its question asks.
 */
interface Round {
  readonly run: string;
  /** The last one is the question that the client was to put. */
  readonly offered: readonly string[];
  readonly remarks?: readonly string[];
}

const texts = { type: 'array', items: { type: 'string' } };
const roundSchema = {
  type: 'object',
  properties: { run: { type: 'string' }, offered: { ...texts, minItems: 1 }, remarks: texts },
  required: ['run', 'offered'],
};

function roundIn(state: unknown): Round | undefined {
  if (typeof state !== 'string') return undefined;
  const round = parseJson(state, 'requestState');
  if (schemaProblems(roundSchema, round).length === 0) return round as unknown as Round;
  throw new ParleyError(
    'INVALID_INPUT',
    'expected the requestState that this server gave, but found another.',
  );
}

function resultOf(value: object): CallToolResult {
  const text = JSON.stringify(value);
  return {
    content: [{ type: 'text', text }],
    structuredContent: JSON.parse(text) as Record<string, unknown>,
  };
}
