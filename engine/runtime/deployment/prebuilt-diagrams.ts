import type { MoveTable } from '../../machine/stepper/move-table.ts';
import type { Diagram, Process } from '../../model/model.ts';

export interface PrebuiltDiagram {
  readonly diagram: Diagram;
  readonly moves: ReadonlyMap<Process, MoveTable>;
}

/**
 * The bundled diagrams, by the hash of their text. The build fills this in (rolldown.config.ts), so that a cold
 * start loads neither the XML parser nor bpmn-engine. A diagram that was edited after the build is read afresh.
 */
export const prebuiltDiagrams: ReadonlyMap<string, () => PrebuiltDiagram> = new Map();
