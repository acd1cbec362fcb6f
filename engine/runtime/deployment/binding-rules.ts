import type { ProcessSchemas } from '../../api/bindings.ts';
import type { Slot } from '../../api/entry.ts';
import { hasEvent, partsOf } from '../../model/event-parts.ts';
import type { Fault } from '../../model/faults.ts';
import type { Node, Process } from '../../model/model.ts';
import { choosesFlows, isDecidingGateway, sendsMessage, writesRecord } from '../../model/traits.ts';
import { messageOf } from '../../values/errors.ts';
import type { JsonSchema } from '../../values/json.ts';
import { checkSchema } from '../../values/schema.ts';
import { didYouMean, listOf, show } from '../../values/wording.ts';
import type { BindingTable } from './binding-table.ts';

export function fitsSlot(node: Node, slot: Slot): boolean {
  const { type, loop } = node;
  switch (slot) {
    case 'handler':
      return type === 'task' || type === 'call' || writesRecord(node) || partsOf(node).some(sendsMessage);
    case 'judge':
      return (
        isDecidingGateway(type) ||
        choosesFlows(node) ||
        node.body?.chooser !== undefined ||
        (loop !== undefined && (loop.type === 'standard' || loop.completion !== undefined)) ||
        hasEvent(node, 'conditional')
      );
    case 'input':
      return type === 'call';
    case 'items':
      return loop?.type === 'multi';
    case 'guard':
      return fitsSlot(node, 'handler') || fitsSlot(node, 'judge');
  }
}

const suits: Readonly<Record<Slot, string>> = {
  handler: 'a task, a call, a message throw or an end of the process',
  judge: 'a gateway that decides, an ad-hoc sub-process, or an element with a condition',
  input: 'a call activity',
  items: 'a multi-instance activity',
  guard: 'a step that takes a handler or a judge',
};

type Processes = ReadonlyMap<string, Process>;

/** Bindings and schemas that name what the diagrams lack. A misspelt id would otherwise wait for ever. */
export function bindingFaults(
  processes: Processes,
  table: BindingTable,
  schemas: ReadonlyMap<string, ProcessSchemas>,
): Fault[] {
  const faults: Fault[] = [];
  const processOf = (id: string, what: string): Process | undefined => {
    if (processes.has(id)) return processes.get(id);
    const message = `expected ${listOf([...processes.keys()])}, but found ${show(id)}.${didYouMean(id, processes.keys())}`;
    faults.push({ code: 'INVALID_BINDING', file: what, line: 0, element: undefined, message });
    return undefined;
  };
  const check = (
    process: Process,
    id: string,
    what: string,
    fits: (node: Node) => boolean,
    suited: string,
  ): void => {
    const node = process.nodes.get(id);
    if (node && fits(node)) return;
    const candidates = [...process.nodes.values()].filter(fits).map((each) => each.id);
    const advice = node && what === 'handler' && fitsSlot(node, 'judge') ? ' Bind it under "judges".' : '';
    const message = node
      ? `expected its ${what} to be on ${suited}, but this is a ${node.tag}.${advice}`
      : `there is a ${what} for ${show(id)}, but the process has no such element.${didYouMean(id, candidates)}`;
    const { line, id: element } = node ?? process;
    faults.push({ code: 'INVALID_BINDING', file: process.file, line, element, message });
  };
  const compile = ({ file, line, id }: Process, what: string, schema: JsonSchema): void => {
    try {
      checkSchema(schema);
    } catch (error) {
      faults.push({
        code: 'INVALID_SCHEMA',
        file,
        line,
        element: id,
        message: `the schema of ${what}: ${messageOf(error)}`,
      });
    }
  };

  for (const [id, elements] of table) {
    const process = processOf(id, 'handlers and judges');
    for (const [element, slots] of process ? elements : []) {
      for (const slot of Object.keys(slots) as Slot[]) {
        check(
          process!,
          element,
          slot === 'input' || slot === 'items' ? `binding of ${slot}` : slot,
          (node) => fitsSlot(node, slot),
          suits[slot],
        );
      }
    }
  }
  for (const [id, { input, outputs = {}, records = {} }] of schemas) {
    const process = processOf(id, 'schemas');
    if (process === undefined) continue;
    if (input !== undefined) compile(process, 'its input', input);
    for (const [element, schema] of Object.entries(outputs)) {
      check(process, element, 'schema of output', ({ type }) => type === 'task' || type === 'call', 'a task');
      compile(process, element, schema);
    }
    for (const [element, schema] of Object.entries(records)) {
      check(process, element, 'record schema', writesRecord, 'an end of the process');
      compile(process, element, schema);
    }
  }
  return faults;
}
