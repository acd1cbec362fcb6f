import type { Recovery } from '../../api/bundle.ts';
import type { Entry, Move } from '../../api/entry.ts';
import { recordOf } from '../../machine/state.ts';
import { acceptInput } from '../../runtime/actor/acceptance.ts';
import { Attempt } from '../../runtime/actor/attempt.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { differenceAt, isSameJson, type Difference } from '../../runtime/offline/difference.ts';
import { OfflineRun, type OfflineResolver } from '../../runtime/offline/offline-run.ts';
import { diffOf } from '../../runtime/offline/text-diff.ts';
import { acceptAnswer } from '../../runtime/operations/complete.ts';
import { messageOf } from '../../values/errors.ts';
import { own, toJson, type Json } from '../../values/json.ts';
import { keptNote } from './kept-steps.ts';
import type { ReplayContext, Replayed } from './replay-context.ts';
import { hasImpureJudge, judgesWordsAt, withoutQuotes } from './rewording.ts';

/** Runs a bundled process on what was recovered from one of its records, and compares the records. */
export async function replayRecord(
  deployment: Deployment,
  record: Json,
  recovery: Recovery,
  { isLive, kept, hasTodaysWording, observer, clock }: ReplayContext,
): Promise<Replayed> {
  const process = deployment.processes[0]!;
  const input = acceptInput(deployment, process, toJson(recovery.input, 'the input', 'INVALID_INPUT'));
  const replies = [...recovery.replies];
  const resolver: OfflineResolver = (request) => {
    // No deadline passes: silence is among the record's replies.
    if (request.question) return 'hold';
    const call = isLive && !kept.has(request.node.id) ? undefined : own(recovery.rulings, request.node.id);
    if (call === undefined) return 'proceed';
    // The record's ruling takes the judge's place inside its guards, so it is held to the same rules.
    const binding = { ...deployment.binding(request.node, 'judge')!, call };
    const tell = (note: Move): void => offline.append(note);
    return () => new Attempt(deployment, state.id, request, binding, 1, clock.now(), tell).run() as Move;
  };
  clock.set(Date.parse(replies[0]?.at ?? '') || 0);
  const header = { type: 'started', run: 'record', input, ...deployment.pinned } as const;
  const offline = OfflineRun.start(deployment, header, { resolver, clock, observer });
  const { run } = offline;
  const { state } = run;
  let difference = await giveReplies(offline, replies);

  const found = state.outcome?.status === 'ended' ? recordOf(state.main!) : undefined;
  const [before, after] = [record, found].map((each) =>
    each === undefined ? null : recovery.comparable(each, isLive, hasTodaysWording),
  ) as [Json, Json];
  const judged = [...process.nodes.values()].find((node) => hasImpureJudge(deployment, node));
  const isSame = isSameJson(before, after);
  const isOnlyRequoted =
    !isSame &&
    judged &&
    isSameJson(withoutQuotes(deployment, judged, before), withoutQuotes(deployment, judged, after));
  if (difference === undefined && (replies.length > 0 || !(isSame || isOnlyRequoted))) {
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
      ...[...kept].filter((id) => isLive && process.nodes.has(id)).map(keptNote),
      ...(isOnlyRequoted ? [judgesWordsAt(judged)] : []),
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

/** Answers each question with the next reply, which it takes off the list, until the run ends or cannot go on. */
async function giveReplies(
  offline: OfflineRun,
  replies: Recovery['replies'][number][],
): Promise<Difference | undefined> {
  const { run, clock } = offline;
  for (;;) {
    await offline.settle();
    const [request] = run.state.requests.values();
    if (run.state.outcome || request === undefined) return undefined;
    const differs = (expected: string, found: string): Difference =>
      differenceAt(run.deployment, {
        request: request.id,
        heading: 'the run does not come to the record.',
        expected,
        found,
        hints: overrulingsIn(run.unsaved),
      });
    if (request.incident) return differs('the step is done.', request.incident.message);
    if ((request.retryAt ?? 0) > clock.now()) {
      offline.wait(request.retryAt! - clock.now());
      continue;
    }
    if (!request.question || replies.length === 0)
      return differs(
        'no more questions: the exchange ends here.',
        `${request.id} waits, and a reply is missing.`,
      );
    const { reply, by, at } = replies.shift()!;
    clock.set(Date.parse(at ?? '') || clock.now());
    try {
      offline.answer(request, acceptAnswer(run.deployment, request, { output: reply }, by, clock.now()), by);
    } catch (thrown) {
      return differs('the reply is taken.', messageOf(thrown));
    }
  }
}

/** If a guard overruled the ruling that the record shows, its reason explains why the run went another way. */
function overrulingsIn(journal: readonly Entry[]): string[] {
  return journal.flatMap((entry) =>
    entry.type === 'resolved' && entry.overruled ? [`overruled at ${entry.request}: ${entry.reason}`] : [],
  );
}
