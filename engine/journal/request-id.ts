// The one place that builds request ids and takes them apart. Journals store them, so their form is fixed:
//
//   A_Ask:1/A_Answer:2    the second request of A_Answer, in the process that the first A_Ask called
//   A_Check~repeat:3      a request beside the element's main one, counted apart under its purpose
//   Supplier:1/A_Ship:1   a request in the first instance of the pool Supplier, which a message started
//   A_Do:1/Refund/A_Pay:1 a request in the process Refund, which an expression of A_Do named
//
// All up to the last slash is the path of the process instance. The one that was started has the empty path.

import type { Purpose } from '../api/entry.ts';

/** What an element's requests are counted under. `sidePurpose` is left out for its main ones. */
export function counterName(element: string, sidePurpose?: Purpose): string {
  return sidePurpose === undefined ? element : `${element}~${sidePurpose}`;
}

export function requestId(path: string, counter: string, occurrence: number): string {
  return `${path}${counter}:${occurrence}`;
}

/** The path of the instance that this call starts. It has the callee's id if the diagram does not say that. */
export function pathOfCall(request: string, computedCallee?: string): string {
  return computedCallee === undefined ? `${request}/` : `${request}/${computedCallee}/`;
}

export function callOfPath(path: string): string {
  return path.replace(/\/([^:/]+\/)?$/, '');
}

export function pathOfPool(process: string, occurrence: number): string {
  return `${process}:${occurrence}/`;
}

/** Two requests with the same path are in the same process instance. */
export function pathIn(request: string): string {
  return request.slice(0, request.lastIndexOf('/') + 1);
}

/** The paths of its instance and of all that called it, apart from the one that was started. */
export function pathsAround(request: string): string[] {
  return [...request.matchAll(/\//g)].map(({ index }) => request.slice(0, index + 1));
}

export function elementIn(request: string): string {
  return request.slice(request.lastIndexOf('/') + 1).split(/[~:]/, 1)[0]!;
}

/** The call activity, or the pool, that its instance belongs to. None in the process that was started. */
export function ownerIn(request: string): string | undefined {
  const owner = pathIn(request)
    .split('/')
    .findLast((segment) => segment.includes(':'));
  return owner && elementIn(owner);
}

/** None for an element's main request. */
export function sidePurposeIn(request: string): Purpose | undefined {
  return /~(\w+):\d+$/.exec(request)?.[1] as Purpose | undefined;
}

/** The purposes of requests that only compute data for their element. */
export const computations: ReadonlySet<Purpose | undefined> = new Set([
  'input',
  'output',
  'collect',
  'callee',
  'code',
]);

/** Whether such a request computes a message's correlation key or name. */
export function isAboutAddress(purpose: Purpose | undefined): boolean {
  return purpose === 'subscribe' || purpose === 'correlate';
}

/** A caller who names only an element does not mean such a request. */
export function isComputation(request: string): boolean {
  const purpose = sidePurposeIn(request);
  return computations.has(purpose) || isAboutAddress(purpose);
}

/** What the requests of one step in one instance have in common. */
export function stepIn(request: string): string {
  return request.replace(/:\d+$/, '');
}

/** What they have in common in every instance that the same chain of calls leads to. */
export function withoutOccurrences(request: string): string {
  return request.replace(/:\d+/g, '');
}

/** Diagrams in whatever form the caller has them. */
export interface Diagrams<Process, Node> {
  readonly main: Process | undefined;
  process(id: string): Process | undefined;
  node(process: Process, id: string): Node | undefined;
  callee(call: Node): Process | undefined;
  /** What an element is called today, where the diagrams have been edited. */
  renamed?(process: Process, id: string): string;
}

export interface Location<Process, Node> {
  /** The request's id, with today's ids of its elements. */
  readonly id: string;
  /** The call activities that lead to it, outermost first, as far as the diagrams have them. */
  readonly calls: readonly { readonly process: Process; readonly node: Node }[];
  readonly process: Process | undefined;
  readonly node: Node | undefined;
}

/** Follows a request's id through calls and pools to its element. */
export function locateIn<Process, Node>(
  diagrams: Diagrams<Process, Node>,
  request: string,
): Location<Process, Node> {
  let process = diagrams.main;
  let node: Node | undefined;
  const calls: { process: Process; node: Node }[] = [];
  const segments = request.split('/').map((segment, depth, all) => {
    const name = elementIn(segment);
    const id = (process && diagrams.renamed?.(process, name)) ?? name;
    node = process && diagrams.node(process, id);
    if (depth < all.length - 1) {
      if (node) calls.push({ process: process!, node });
      // A segment that names no element names a pool, or a computed callee.
      process = node ? diagrams.callee(node) : diagrams.process(id);
    }
    return id + segment.slice(name.length);
  });
  return { id: segments.join('/'), calls, process, node };
}
