import type * as reader from './read-diagram.ts';

/** The build has read the bundled diagrams, so a program that has no others never loads the readers of BPMN. */
export const readDiagram: typeof reader.readDiagram = async (...given) =>
  (await import('./read-diagram.ts')).readDiagram(...given);
