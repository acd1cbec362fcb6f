import type { ErrorCode } from '../../values/errors.ts';

/**
 * Why an expression has no value. `unset` is data that is missing or null, which may yet arrive.
 * It is no `Error`: a condition that waits throws one at every move, and a stack trace is slow.
 */
export class Fault {
  readonly kind: 'unset' | 'wrong' | 'limit';
  /** Finishes the sentence "expected …, but ". */
  readonly why: string;
  readonly hint: (() => string) | undefined;

  constructor(kind: Fault['kind'], why: string, hint?: () => string) {
    this.kind = kind;
    this.why = why;
    this.hint = hint;
  }

  explain(expected: string): string {
    return `expected ${expected}, but ${this.why}.${this.hint?.() ?? ''}`;
  }

  /** A limit has one code wherever it is met. */
  codeOr(usual: ErrorCode): ErrorCode {
    return this.kind === 'limit' ? 'LIMIT_EXCEEDED' : usual;
  }
}
