// What bpmn-moddle and dmn-moddle say of a file that they cannot read in full.
import { ParleyError } from '../values/errors.ts';

export interface Warning<Element> {
  readonly message: string;
  readonly element?: Element;
  readonly property?: string;
  readonly value?: string;
}

export function unparsable(report: string, file: string, format = 'BPMN 2.0'): ParleyError {
  const counted = /line: (\d+)/.exec(report)?.[1];
  const line = counted === undefined ? 1 : Number(counted) + 1;
  const near = /^unparsable content (<[^\n]{0,80}>) detected/.exec(report)?.[1];
  const reason = (/nested error: (.*)/.exec(report)?.[1] ?? report).slice(0, 200);
  const message = `${file}:${line}: expected ${format} XML, but ${near ? `${near} cannot be read` : 'it cannot be read'}: ${reason}.`;
  return new ParleyError('INVALID_DIAGRAM', message, { file, line });
}
