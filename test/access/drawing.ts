import type { Party } from 'parley-bpmn';
import { definitions, flows, nodes, process } from '../support/diagram.ts';

export const person = (id: string): Party => ({ kind: 'person', id });
export const agent = (id: string): Party => ({ kind: 'agent', id });

export const extensions = (inner: string) => `<extensionElements>${inner}</extensionElements>`;

export const zeebe = (attributes: string) =>
  extensions(`<z:assignmentDefinition xmlns:z="http://camunda.org/schema/zeebe/1.0" ${attributes}/>`);

export const forPeople = extensions('<h:fulfilment kinds="person"/>');

export const task = (id: string, inner = '', attributes = '') =>
  `<userTask id="${id}" xmlns:c="http://camunda.org/schema/1.0/bpmn" ${attributes}>${inner}</userTask>`;

/** A process `P` that begins with the step `A`. */
export const beginningWith = (step: string, ...roots: string[]) =>
  definitions(...roots, process('P', nodes('startEvent', 'S'), step, flows('S>A')));

/** `A` is for the group legal, and then `B` for the `owner`. */
export const contract = beginningWith(
  task('A', zeebe('candidateGroups="legal"')) + task('B', zeebe('assignee="=owner"')) + flows('A>B'),
);

/** "ok", or the code that the call is refused with. */
export const outcomeOf = (call: Promise<unknown>) =>
  call.then(
    () => 'ok',
    (error: { code: string }) => error.code,
  );
