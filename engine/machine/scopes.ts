import type { Caller } from '../api/run.ts';
import type { Node, Process, Scope } from '../model/model.ts';
import { entriesOf } from '../model/traits.ts';
import { noData, type JsonObject } from '../values/json.ts';
import type { Board } from './execution-context.ts';
import type { Frame, Instance, Region, Token } from './state.ts';
import { arm } from './triggers.ts';

const noCallers: readonly Caller[] = Object.freeze([]);

/** Starts a process: for the token of a call activity, or as a root of the run. */
export function startInstance(
  board: Board,
  process: Process,
  input: JsonObject,
  { path, caller, start }: { readonly path: string; readonly caller?: Token; readonly start?: Node },
): Instance {
  const instance: Instance = {
    process,
    path,
    caller,
    callers: caller ? Object.freeze([...caller.region.instance.callers, callerAt(caller)]) : noCallers,
    counts: new Map(),
    frame: { data: input, written: undefined },
    end: undefined,
    record: undefined,
  };
  const region = addRegion(process.scope, instance, caller, instance.frame);
  if (!caller) {
    board.state.roots.add(region);
    board.state.pools.set(process, (board.state.pools.get(process) ?? 0) + 1);
  }
  populate(board, region, start);
  return instance;
}

function callerAt({ node, region }: Token): Caller {
  const lane = (node.hasCallersRole ? region.instance.callers.at(-1)?.lane : undefined) ?? node.lane;
  const { id, name } = node.process;
  return Object.freeze({
    process: id,
    processName: name,
    element: node.id,
    name: node.name,
    ...(lane && { lane }),
  });
}

export function startSubProcess(board: Board, owner: Token): void {
  const { frame, instance } = owner.region;
  const ownFrame = owner.node.loop?.type === 'multi' ? { data: frame.data, written: noData } : frame;
  populate(board, addRegion(owner.node.body!, instance, owner, ownFrame), undefined);
}

function addRegion(scope: Scope, instance: Instance, owner: Token | undefined, frame: Frame): Region {
  const isInside = owner !== undefined && owner !== instance.caller;
  const region: Region = {
    scope,
    instance,
    owner,
    frame,
    iteration: isInside ? (owner.iteration ?? owner.region.iteration) : undefined,
    tokens: new Set(),
    requests: [],
    joins: undefined,
    undoable: [],
    isInterrupted: false,
    isGone: false,
  };
  if (owner) owner.body = region;
  return region;
}

function populate(board: Board, region: Region, start: Node | undefined): void {
  for (const { body } of region.scope.eventSubProcesses) arm(board, body!.starts[0]!, region);
  for (const node of entriesOf(region.scope, start)) {
    board.chores.push({ step: 'enter', token: board.addToken(node, region) });
  }
  if (region.tokens.size === 0) board.chores.push({ step: 'close', region });
}
