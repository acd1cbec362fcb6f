import type { RequestKind } from './run.ts';

/** Whether a request is something to do or to decide, as against an event to wait for. */
export function isDoable({ kind }: { readonly kind: RequestKind }): boolean {
  return kind === 'task' || kind === 'choice';
}
