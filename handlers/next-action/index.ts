import type { Bundle } from '../../engine/api/bundle.ts';
import type { ReadRuns } from '../../engine/api/run-reader.ts';
import type { Context, JsonObject } from '../../engine/index.ts';
import { mapValues } from '../../engine/values/collections.ts';
import { nextActionInput } from '../../schemas/next-action-input.ts';
import { nextActionVerdict } from '../../schemas/next-action-verdict.ts';
import { pure } from '../declaring.ts';
import { examples, standIns } from './exploring.ts';
import { isStore } from './ledger.ts';
import { A_AwaitLine, A_ReadLedger, type NextActionData } from './task-status.ts';
import {
  A_Propose,
  End_Blocked,
  End_Deferred,
  End_ForbiddenTriggerSource,
  End_NoLedgerRecord,
  End_Ready,
  End_TrackMismatch,
} from './verdict.ts';

const process = 'Process_NextAction';

const ends = {
  End_ForbiddenTriggerSource,
  End_NoLedgerRecord,
  End_TrackMismatch,
  End_Blocked,
  End_Deferred,
  End_Ready,
};

function checkInput({ ledger }: JsonObject): string[] {
  const hasPassword =
    typeof ledger === 'string' && isStore(ledger) && /\/\/[^/]*:[^/]*@|[?&]\w*password=/i.test(ledger);
  return hasPassword
    ? ['ledger: expected a URL without a password, as the journal keeps the input. Put it in PGPASSWORD.']
    : [];
}

/** The package has no public way to look into another store, so that is passed in. */
export const nextAction = (readRuns: ReadRuns): Bundle => ({
  name: 'next-action',
  process,
  entry: true,
  examples,
  standIns,
  handlers: {
    [process]: {
      A_ReadLedger: (context: Context<NextActionData>) => A_ReadLedger(context, readRuns),
      A_AwaitLine: (context: Context<NextActionData>) => A_AwaitLine(context, readRuns),
      ...pure('handler', {
        A_NoteSummary: () => ({ summary_candidate: true }),
        A_NoteFallback: () => ({ fallback_pending_non_blocking: true }),
        A_Propose,
        ...ends,
      }),
    },
  } as Bundle['handlers'],
  schemas: {
    [process]: {
      input: nextActionInput,
      checkInput,
      records: mapValues(ends, () => nextActionVerdict),
    },
  },
});
