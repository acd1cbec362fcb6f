import { ParleyError, type ErrorCode } from '../values/errors.ts';

export interface Remark {
  readonly file: string;
  readonly line: number;
  readonly element: string | undefined;
  readonly message: string;
}

export interface Fault extends Remark {
  readonly code: ErrorCode;
}

interface Placed {
  readonly id: string;
  readonly line: number;
  readonly process: { readonly file: string };
}

/** `flows/deploy.bpmn:41 GW_Risky`, with which every message about an element begins. */
export function placeOf(node: Placed): string {
  return `${node.process.file}:${node.line} ${node.id}`;
}

export function faultAt(node: Placed, code: ErrorCode, message: string): Fault {
  return { code, file: node.process.file, line: node.line, element: node.id, message };
}

export function describeRemark({ file, line, element, message }: Remark): string {
  return `${file}${line > 0 ? `:${line}` : ''}${element === undefined ? '' : ` ${element}`}: ${message}`;
}

/** A line for each of the first few faults, and one that counts the rest. */
export function describeRemarks(remarks: readonly Remark[]): string[] {
  const lines = remarks.slice(0, mostFaultsShown).map(describeRemark);
  if (remarks.length > lines.length) lines.push(`…and ${remarks.length - lines.length} more.`);
  return lines;
}

/** All the faults in one error, which takes its code and place from the first. */
export function throwIfAny(faults: readonly Fault[]): void {
  const [first] = faults;
  if (first === undefined) return;
  const { code, file, line, element } = first;
  throw new ParleyError(code, describeRemarks(faults).join('\n'), { file, line, element });
}

const mostFaultsShown = 20;

/** Looking for a similar name goes through all names, so it is done only for the first few faults. */
export const mostHints = 100;
