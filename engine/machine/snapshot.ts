import type { Process } from '../model/model.ts';
import type { JsonObject } from '../values/json.ts';
import { plainData } from '../values/layered-data.ts';
import type { State } from './state.ts';

/** Raise it when `State` changes shape: a snapshot of another format is passed over, and the journal replayed. */
const snapshotFormat = 10;

// A state is a graph: tokens point at scopes and back, and versions of the data share most of their parts.
// Each object is written once, as a row, and referred to as `[row]`; a part of the model is `[-1 - index]`.
type Cell = null | boolean | number | string | [] | [number];
type Row = [kind: 'map' | 'set' | 'list' | 'object', isFrozen: 0 | 1, ...cells: Cell[]];

/** The parts of the model that a state can point at, in an order that depends only on the diagrams. */
export class ModelIndex {
  readonly parts: object[] = [];
  readonly indexOf = new Map<unknown, number>();

  constructor(processes: readonly Process[]) {
    const add = (part: object | undefined): unknown =>
      part && this.indexOf.set(part, this.parts.push(part) - 1);
    for (const process of processes) {
      add(process);
      add(process.scope);
      for (const node of process.nodes.values()) {
        add(node);
        if (node.event?.type === 'multiple') node.event.parts.forEach(add);
        add(node.body);
        add(node.body?.chooser);
        node.outgoing.forEach(add);
      }
    }
  }
}

/** Throws a `RangeError` as soon as the text is sure to be longer than `longest`. */
export function freezeState(state: State, model: ModelIndex, longest = Infinity): string {
  let length = 0;
  const numbers = new Map<object, number>([[state, 0]]);
  const cell = (value: unknown): Cell => {
    length += typeof value === 'string' ? value.length + 3 : 2;
    if (length > longest) throw new RangeError(`the state is longer than ${longest} characters.`);
    if (value === undefined) return [];
    if (typeof value !== 'object' || value === null) return value as Cell;
    const part = model.indexOf.get(value);
    if (part !== undefined) return [-1 - part];
    if (!numbers.has(value)) numbers.set(value, numbers.size);
    return [numbers.get(value)!];
  };
  const rows: Row[] = [];
  for (const value of numbers.keys()) {
    const kind =
      value instanceof Map ? 'map' : value instanceof Set ? 'set' : Array.isArray(value) ? 'list' : 'object';
    const row: Row = [kind, Object.isFrozen(value) ? 1 : 0];
    if (kind === 'set' || kind === 'list')
      for (const item of value as Iterable<unknown>) row.push(cell(item));
    else
      for (const [key, item] of value instanceof Map ? value : Object.entries(plainData(value as JsonObject)))
        row.push(cell(key), cell(item));
    rows.push(row);
  }
  return JSON.stringify({ format: snapshotFormat, rows });
}

export function thawState(text: string, model: ModelIndex): State | undefined {
  const { format, rows } = JSON.parse(text) as { format: number; rows: Row[] };
  if (format !== snapshotFormat) return undefined;
  const objects = rows.map(({ 0: kind }): object =>
    kind === 'map' ? new Map() : kind === 'set' ? new Set() : kind === 'list' ? [] : {},
  );
  const valueOf = (cell: Cell | undefined): unknown => {
    if (!Array.isArray(cell)) return cell;
    return cell.length === 0 ? undefined : cell[0] < 0 ? model.parts[-1 - cell[0]] : objects[cell[0]];
  };
  rows.forEach((row, number) => {
    const target = objects[number]!;
    const kind = row[0];
    for (let index = 2; index < row.length; index++) {
      const first = valueOf(row[index]);
      if (kind === 'list') (target as unknown[]).push(first);
      else if (kind === 'set') (target as Set<unknown>).add(first);
      else {
        const value = valueOf(row[++index]);
        if (kind === 'map') (target as Map<unknown, unknown>).set(first, value);
        else if (first === '__proto__') Object.defineProperty(target, first, { value, enumerable: true });
        else (target as Record<string, unknown>)[first as string] = value;
      }
    }
    if (row[1]) Object.freeze(target);
  });
  return objects[0] as State;
}
