import type { ParleyOptions } from 'parley-bpmn';
import { bundled } from '../../bundled.ts';
import { checkDiagrams } from '../../engine/tools/check/check-diagrams.ts';
import { definitions, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

export const findingsIn = async (options: ParleyOptions) => (await checkDiagrams(options, bundled)).findings;

/** What one rule finds in a process `p` with this body, as `severity element: message`. */
export async function found(rule: string, body: string[], options: ParleyOptions = {}) {
  const diagrams = [scratch({ 'test.bpmn': definitions(process('p', ...body)) })];
  return (await findingsIn({ diagrams, ...options }))
    .filter((finding) => finding.rule === rule)
    .map(({ severity, element, message }) => `${severity} ${element}: ${message}`);
}

export const places = (lines: string[]) => lines.map((line) => line.split(':')[0]);

export const ends = '<startEvent id="s"/><endEvent id="e"/>';
