import type { Purpose } from '../api/entry.ts';
import type { Node } from '../model/model.ts';
import { catchesMessage, isDecidingGateway } from '../model/traits.ts';

/** How the machine keeps a request of one purpose. What follows from resolving it is in interpreter/resolutions.ts. */
export interface PurposeTraits {
  /**
   * Whether it is the element's main request, whose id does not name the purpose. The others are counted
   * apart, so that adding a loop or a check to an element renumbers nothing.
   */
  isMain(node: Node): boolean;
  /** Whether a message or signal that is thrown within the run can resolve it. */
  listens?(node: Node): boolean;
  /** It is looked at again whenever the data changes. */
  readonly watchesData?: true;
  /** Timers after it count from when it is resolved. After the engine's other work, from when that opened. */
  readonly restartsTime?: true;
  /** The engine resolves it before its other work, which might close the catch before it has begun to wait. */
  readonly goesFirst?: true;
  /** `counter`: its expression also sees `loopCounter`. `included`: its data has the loop's names already. */
  readonly loopNames?: 'counter' | 'included';
}

const always = (): boolean => true;
const never = (): boolean => false;

export const purposeTraits: Readonly<Record<Purpose, PurposeTraits>> = {
  task: { isMain: ({ type }) => type !== 'end', listens: catchesMessage },
  choice: { isMain: ({ type }) => isDecidingGateway(type) },
  call: { isMain: always },
  record: { isMain: always },
  timer: { isMain: always },
  message: { isMain: always, listens: always },
  signal: { isMain: always, listens: always },
  condition: { isMain: always, watchesData: true, restartsTime: true },
  rearm: { isMain: never, watchesData: true },
  schedule: { isMain: never },
  items: { isMain: never },
  repeat: { isMain: never, loopNames: 'counter' },
  enough: { isMain: never, loopNames: 'included' },
  activities: { isMain: always },
  completion: { isMain: never },
  input: { isMain: never },
  output: { isMain: never },
  collect: { isMain: never },
  callee: { isMain: never },
  code: { isMain: never },
  subscribe: { isMain: never, goesFirst: true },
  correlate: { isMain: never, goesFirst: true, loopNames: 'included' },
  check: { isMain: never },
  recall: { isMain: never },
  resume: { isMain: never },
};
