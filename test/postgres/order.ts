import { Writable } from 'node:stream';
import type { ParleyOptions } from 'parley-bpmn';
import { pino } from 'pino';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';

export const order = definitions(
  process(
    'Order',
    nodes('startEvent', 'Start'),
    nodes('task', 'A_Approve A_Ship'),
    nodes('endEvent', 'Shipped'),
    flows('Start>A_Approve>A_Ship>Shipped'),
  ),
);

type Steps = NonNullable<ParleyOptions['handlers']>[string];

/** A program with the diagram `Order` and these handlers, and the lines that it logs. */
export async function program(store: string | undefined, steps?: Steps, options: ParleyOptions = {}) {
  const log: string[] = [];
  const logger = pino(new Writable({ write: (line, _, done) => (log.push(String(line)), done()) }));
  const parley = await parleyOn(order, { store, logger, handlers: steps && { Order: steps }, ...options });
  return Object.assign(parley, { log });
}

/** Runs that wait for approval, after which they need a program that has a handler for `A_Ship`. */
export async function awaitingApproval(store: string, inputs: object[] = [{}]) {
  const starter = await program(store, { A_Ship: () => ({}) });
  const runs = await Promise.all(inputs.map((input) => starter.start('Order', { input })));
  await starter.close();
  return runs.map(({ id }) => id);
}

/** The same, approved by a program that cannot ship. */
export async function awaitingWorker(store: string, inputs?: object[]) {
  const ids = await awaitingApproval(store, inputs);
  const approver = await program(store);
  for (const id of ids) await approver.complete(id, 'A_Approve');
  await approver.close();
  return ids;
}
