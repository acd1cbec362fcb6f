import type { Coverage } from '../../runtime/offline/coverage.ts';
import type { MoveStep } from '../moves/moves-file.ts';

export interface PathFinding {
  readonly kind: 'stuck' | 'endless' | 'incident' | 'record' | 'invariant' | 'unreached';
  readonly message: string;
  readonly process?: string;
  readonly element?: string;
  /** A shortest way there, as in a moves file. There is none to a step that is never reached. */
  readonly moves?: readonly MoveStep[];
}

export interface Exploration {
  readonly process: string;
  readonly states: number;
  /** Whether nothing cut the search short. */
  readonly isComplete: boolean;
  /** Each end event that was reached, and the code of each error that failed the run. */
  readonly ends: readonly {
    readonly end?: string;
    readonly error?: string;
    readonly moves: readonly MoveStep[];
  }[];
  readonly findings: readonly PathFinding[];
  /** Where a bound or missing data cut the search short. */
  readonly gaps: readonly string[];
  /** Whether handlers or judges that are not pure were left out. `parley run --pure` leaves out the same. */
  readonly leavesOut: boolean;
  /** Which steps really ran, and what was made up or assumed. */
  readonly notes: readonly string[];
  readonly coverage: Coverage;
}
