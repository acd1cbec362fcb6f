import type { InstancePath, Part, Picture, Place, Report } from '../views.ts';
import { h, type Child } from './dom.ts';

export const marks = ['passed', 'reached', 'waiting', 'fault', 'missed'] as const;
export type Mark = (typeof marks)[number];

export const legends: Readonly<Record<Report['shows'], Partial<Record<Mark, string>>>> = {
  path: { passed: 'Passed', reached: 'Reached', waiting: 'Waiting', fault: 'Went wrong' },
  coverage: { passed: 'Covered', reached: 'Only reached', missed: 'Not covered' },
  diagrams: {},
};

/** By id. Each mark here wins over those before it. */
export function pathMarks(instance: InstancePath | undefined, places: readonly Place[]): Map<string, Mark> {
  const found = new Map<string, Mark>();
  for (const mark of ['passed', 'reached'] as const)
    for (const id of instance?.[mark] ?? []) found.set(id, mark);
  for (const mark of ['waiting', 'fault'] as const)
    for (const { path, element, state } of places)
      if (path === instance?.path && state === mark) found.set(element, mark);
  return found;
}

export function coverageMarks({ parts }: Picture): Map<string, Mark> {
  return new Map(
    parts.map(({ id, passed, reached }) => [id, passed ? 'passed' : reached ? 'reached' : 'missed']),
  );
}

export function gapsIn({ parts }: Picture): Child {
  const line = ({ id, name, from }: Part): HTMLElement =>
    h('li', {}, from && `${from} → `, name, ' ', h('code', {}, id));
  const list = (title: string, some: readonly Part[]): Child =>
    some.length > 0 && [h('p', 'muted', title), h('ul', {}, some.map(line))];
  return (['step', 'flow'] as const).map((kind) => {
    const all = parts.filter((part) => part.kind === kind);
    const missed = all.filter(({ passed }) => !passed);
    return h(
      'section',
      {},
      h('h2', {}, `${all.length - missed.length} of ${all.length} ${kind}s covered`),
      list(
        'Reached, but never passed:',
        missed.filter(({ reached }) => reached),
      ),
      list(
        kind === 'step' ? 'Never reached:' : 'Never taken:',
        missed.filter(({ reached }) => !reached),
      ),
    );
  });
}
