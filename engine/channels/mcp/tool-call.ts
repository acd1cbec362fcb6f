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
import { asRemote, type Party } from '../../values/party.ts';
import { interact } from './interact.ts';
import type { OpenPickers } from './open-pickers.ts';
import { pickerFor, recordPicked } from './picker.ts';
import { reportProgress } from './progress.ts';
import { roundIn, signRound } from './rounds.ts';
import { describeRun } from './run-report.ts';
import type { Arguments, Call, Tool } from './tool.ts';

export interface Connection extends Omit<Call, 'by' | 'parley'> {
  readonly server: Server;
  /** Whom the token stands for, if there is one. Nothing that is sent can then name another. */
  readonly agent?: Party;
  /** Only before revision 2026-07-28. Since then a call asks for input, and the client repeats it with that. */
  readonly pickers: OpenPickers | undefined;
}

/** The official client gives up after ten rounds of one call; further questions wait for the next. */
const mostRounds = 6;

export async function callTool(
  { engine: whole, options, news, agent, server, pickers }: Connection,
  tool: Tool,
  given: Arguments,
  context: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const { mcpReq } = context;
  const envelope = mcpReq.envelope as Readonly<Record<string, unknown>> | undefined;
  const client =
    (envelope?.[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? server.getClientVersion();
  const { elicitation } =
    (pickers
      ? server.getClientCapabilities()
      : (envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities)) ?? {};
  // An empty declaration means forms.
  const hasForms =
    options.picker !== undefined &&
    elicitation !== undefined &&
    (elicitation.form !== undefined || elicitation.url === undefined);
  // Where a name gives roles, an agent cannot pick one for itself call by call.
  const actor = whole.memberOf({ kind: 'agent' }).isLimited ? undefined : given.actor;
  const by = asRemote({ ...agent, kind: 'agent', id: agent?.id ?? actor ?? client?.name } as const);
  const engine = whole.as(by);
  const { parley } = engine;
  const call: Call = { engine, parley, options, news, by };
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), options.patience);
  const stopProgress = reportProgress(context);
  const remarks: string[] = [];
  let id = given.instance;
  try {
    const round = pickers ? undefined : await roundIn(options.picker, context);
    if (round) {
      // The move was made in the first round, and must not be made again.
      id = round.run;
      remarks.push(...round.remarks);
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
      timeUp: AbortSignal.any([patience.signal, mcpReq.signal, options.stop]),
      wait: given.wait === true,
      offer: hasForms && offered.size < mostRounds ? (pickers?.offer.bind(pickers) ?? 'handOver') : undefined,
      offered,
      remarks,
    });
    if (question) {
      return inputRequired({
        inputRequests: { reply: inputRequired.elicit(pickerFor(question)) },
        requestState: await signRound(options.picker!, { run: id, offered: [...offered], remarks }),
      });
    }
    const shown = given.data ? await parley.get(id, { data: true }) : run;
    return resultOf({ ...(await describeRun(call, shown, tool)), ...(remarks.length > 0 && { remarks }) });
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
    stopProgress();
  }
}

function resultOf(value: object): CallToolResult {
  const text = JSON.stringify(value);
  return {
    content: [{ type: 'text', text }],
    structuredContent: JSON.parse(text) as Record<string, unknown>,
  };
}
