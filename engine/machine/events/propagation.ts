import { partsOf } from '../../model/event-parts.ts';
import { eventStartsOf } from '../../model/graph.ts';
import type { Event, Node } from '../../model/model.ts';
import { merged, noData, type JsonObject } from '../../values/json.ts';
import type { ExecutionContext } from '../execution-context.ts';
import { mapsPayload } from '../mappings.ts';
import type { Token } from '../state.ts';
import { write } from '../variables.ts';
import { tokensAround } from '../walk.ts';

export interface Thrown {
  readonly type: 'error' | 'escalation';
  readonly code: string | undefined;
  readonly message: string | undefined;
  readonly data: JsonObject | undefined;
}

/** What an error or escalation event throws. Its mappings give the data. */
export function thrownAt({ local }: Token, { type, code, name }: Event & { type: Thrown['type'] }): Thrown {
  const { inputs, output } = local ?? {};
  return { type, code, message: name, data: output ? merged(inputs ?? noData, output) : inputs };
}

/**
 * Fires the nearest event that catches an error or escalation: on the activity, among the scope's event
 * sub-processes, and so on outwards through sub-processes and callers. False if there is none.
 */
export function propagate(execution: ExecutionContext, from: Token, thrown: Thrown): boolean {
  for (const token of tokensAround(from)) {
    // One turn of a loop has no boundary events of its own: they are on its parent.
    if (token.parent) continue;
    const catcher =
      catcherAmong(token.node.boundaries, thrown) ?? catcherAmong(eventStartsBeside(token), thrown);
    if (catcher === undefined) continue;
    const { code, message, data } = thrown;
    const caught = {
      ...(code !== undefined && { code }),
      ...(message !== undefined && { message }),
      ...(data && { data }),
    };
    const payload = { [catcher.id]: caught };
    const { flowScope } = token;
    if (!mapsPayload(catcher)) write((catcher.type === 'boundary' ? token : flowScope).variables, payload);
    execution.behaviourOf(catcher).fire!(execution, catcher, { flowScope, host: token, payload });
    return true;
  }
  return false;
}

/** An event sub-process does not catch what it throws itself, and none starts in an interrupted scope. */
function eventStartsBeside({ node, flowScope }: Token): readonly Node[] {
  if (flowScope.isInterrupted) return [];
  return eventStartsOf(flowScope.scope).filter(({ parent }) => parent !== node);
}

/** One that names the code wins over one that catches everything. */
function catcherAmong(nodes: readonly Node[], { type, code }: Thrown): Node | undefined {
  const parts = nodes.flatMap(partsOf);
  const catching = (wanted: string | undefined): Node | undefined =>
    parts.find(({ event }) => event?.type === type && event.code === wanted);
  return catching(code) ?? catching(undefined);
}
