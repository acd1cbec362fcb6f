import type { Recovery } from '../../api/bundle.ts';
import type { Entry, Move } from '../../api/entry.ts';
import { recordOf, type Request } from '../../machine/state.ts';
import { acceptInput } from '../../runtime/actor/acceptance.ts';
import { Attempt } from '../../runtime/actor/attempt.ts';
import { LiveRun } from '../../runtime/actor/live-run.ts';
import { Scheduler } from '../../runtime/actor/scheduler.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { differenceAt, isSameJson, type Difference } from '../../runtime/offline/difference.ts';
import { OfflineJobs } from '../../runtime/offline/offline-jobs.ts';
import { begun } from '../../runtime/offline/replay-history.ts';
import { diffOf } from '../../runtime/offline/text-diff.ts';
import { acceptAnswer } from '../../runtime/operations/complete.ts';
import { messageOf } from '../../values/errors.ts';
import { isoTime } from '../../values/iso-time.ts';
import { own, toJson, type Json } from '../../values/json.ts';
import type { ReplayContext } from './replay-context.ts';
import type { Replayed } from './replay-journal.ts';

/** Runs a bundled process on what was recovered from one of its records, and compares the records. */
export async function replayRecord(
  deployment: Deployment,
  record: Json,
  recovery: Recovery,
  { isLive, hasTodaysWording, observer, setTime }: ReplayContext,
): Promise<Replayed> {
  const process = deployment.processes[0]!;
  const input = acceptInput(deployment, process, toJson(recovery.input, 'the input', 'INVALID_INPUT'));
  const replies = [...recovery.replies];
  let now = Date.parse(replies[0]?.at ?? '') || 0;
  setTime(now);
  const header = {
    seq: 1,
    at: isoTime(now),
    type: 'started',
    run: 'record',
    input,
    ...deployment.pinned,
  } as const;
  const run = begun((state) => new LiveRun(deployment, state, observer), header);
  const { state } = run;
  const rulingAt = ({ node }: Request): Recovery['rulings'][string] | undefined =>
    isLive ? undefined : own(recovery.rulings, node.id);
  const scheduler = new Scheduler(
    run,
    (request) => request.question !== undefined || rulingAt(request) !== undefined,
  );
  const jobs = new OfflineJobs(run);
  let difference: Difference | undefined;

  while (state.outcome === undefined && difference === undefined) {
    if (!scheduler.toRest()) continue;
    const [request] = state.requests.values();
    if (request === undefined) break;
    const [call, binding] = [rulingAt(request), scheduler.claimable.get(request)];
    const differs = (expected: string, found: string): Difference =>
      differenceAt(deployment, {
        request: request.id,
        heading: 'the run does not come to the record.',
        expected,
        found,
        hints: overrulingsIn(run.unsaved),
      });
    if (request.incident) {
      difference = differs('the step is done.', request.incident.message);
    } else if (call) {
      const ruling = { ...deployment.binding(request.node, 'judge')!, call };
      run.append(
        new Attempt(deployment, state.id, request, ruling, 1, now, (note) =>
          run.append(note, now),
        ).run() as Move,
        now,
      );
    } else if (binding && !request.question) {
      jobs.launch(request, binding);
      await jobs.runToOutcome(request);
    } else if (!request.question || replies.length === 0) {
      difference = differs(
        'no more questions: the exchange ends here.',
        `${request.id} waits, and a reply is missing.`,
      );
    } else {
      const { reply, by, at } = replies.shift()!;
      setTime((now = Date.parse(at ?? '') || now));
      try {
        const resolution = acceptAnswer(deployment, request, { output: reply }, by, now);
        run.append(
          { type: 'resolved', request: request.id, resolver: 'outside', ...resolution, ...(by && { by }) },
          now,
        );
      } catch (thrown) {
        difference = differs('the reply is taken.', messageOf(thrown));
      }
    }
  }

  const found = state.outcome?.status === 'ended' ? recordOf(state.main!) : undefined;
  const [before, after] = [record, found].map((each) =>
    each === undefined ? null : recovery.comparable(each, isLive, hasTodaysWording),
  ) as [Json, Json];
  if (difference === undefined && (replies.length > 0 || !isSameJson(before, after))) {
    difference = differenceAt(deployment, {
      heading: 'the run does not come to the record.',
      expected: 'the record in the file.',
      found: found === undefined ? `the run is ${run.row.status}.` : `another record, at ${state.main!.end}.`,
      diff: found === undefined ? '' : diffOf(before, after),
      hints: [
        ...overrulingsIn(run.unsaved),
        ...replies.map(({ reply }) => `left over: the reply ${JSON.stringify(reply)}`),
      ],
    });
  }
  return {
    difference,
    unchecked: [
      ...recovery.unchecked(isLive),
      ...(hasTodaysWording ? [] : ["today's rules and wording: it is the same only by an earlier release's"]),
    ],
    journal: run.unsaved,
    rerecord: () =>
      found !== undefined && isLive
        ? { record: found }
        : {
            refusal: 'a record is only written again by a live replay with its input, which comes to an end.',
          },
  };
}

/** Where a guard would not have what the record shows, its reason is why the run went another way. */
function overrulingsIn(journal: readonly Entry[]): string[] {
  return journal.flatMap((entry) =>
    entry.type === 'resolved' && entry.overruled ? [`overruled at ${entry.request}: ${entry.reason}`] : [],
  );
}
