import type { Store } from '../../store/contract/store.ts';
import type { Deployments } from '../deployment/deployments.ts';
import type { Settings } from '../deployment/settings.ts';
import type { Telemetry } from '../telemetry/telemetry.ts';
import type { Access } from './access.ts';
import type { CommitListeners } from './commit-listeners.ts';
import type { RunRepository } from './run-repository.ts';

/** What the actors and operations of one Parley share. `createEngine` makes them. */
export interface Services {
  readonly settings: Settings;
  readonly access: Access;
  readonly store: Store;
  readonly deployments: Deployments;
  readonly runs: RunRepository;
  readonly commits: CommitListeners;
  readonly telemetry: Telemetry | undefined;
  /** For a failure that no caller is there to hear of. */
  readonly logFailure: (error: unknown, run?: string) => void;
}
