import { putsQuestion, type Bundle } from '../../../api/bundle.ts';
import type { Run } from '../../../api/run.ts';
import { virtualClock } from '../../../runtime/offline/virtual-clock.ts';
import { parseMoves, type MoveStep } from '../../../tools/moves/moves-file.ts';
import { playMoves } from '../../../tools/moves/play-moves.ts';
import type { JsonObject } from '../../../values/json.ts';
import type { Host, Values } from '../arguments/command.ts';
import {
  checkStandardInputReadOnce,
  jsonArgument,
  jsonHelp,
  sourceName,
} from '../arguments/json-argument.ts';
import { allowPathOption, byOption, loadOptions, outOption } from '../arguments/options.ts';
import { option } from '../arguments/parameters.ts';
import { chooseProcess, type Targets } from '../arguments/process-choice.ts';
import { redactOption } from '../arguments/redaction.ts';
import { checkReplies, readReplies } from '../arguments/replies-file.ts';
import { readInput, startRun } from '../arguments/start-run.ts';
import { defaultStore } from '../arguments/store-target.ts';
import { lackOfAccounts, prepareChannels } from '../core/posting-channels.ts';
import { aborted, untilStopped } from '../core/stop-signal.ts';
import { withEngine } from '../core/with-engine.ts';
import { exitStatusOf, usageError, type ExitStatus } from '../output/exit-status.ts';
import { watchNotes } from '../output/notes.ts';
import { declareOutput } from '../output/output-files.ts';
import { running } from '../output/progress.ts';
import { receiptsOf } from '../output/receipts.ts';
import { checkOut } from '../output/record-output.ts';
import { isInteractive } from '../output/terminal.ts';
import { askOnGitHub, postedTo } from './ask-on-github.ts';
import { conclude } from './conclude.ts';
import { interact } from './interact.ts';

/** What `ask` and `run` both take. */
export const hereOptions = {
  replies: option('--replies <json>', jsonHelp('replies to the questions, in order')),
  ...byOption,
  ...outOption,
  journal: option('--journal <file>', 'write the journal to this file, as JSON Lines'),
  ...redactOption,
  ...loadOptions,
  ...allowPathOption,
  store: option(
    '--store <target>',
    `run in this store; if left out, only a run that waits is kept, in $PARLEY_STORE or ${defaultStore}`,
  ),
};

export interface Job extends Values<typeof hereOptions> {
  readonly targets: Targets;
  readonly process?: string;
  /** Picks the process by its input. */
  readonly processFor?: (bundles: readonly Bundle[], input: JsonObject) => Bundle;
  readonly input?: string;
  /** Fields of the input that the command itself sets. */
  readonly fixed?: JsonObject;
  readonly startAt?: string;
  readonly moves?: string;
  readonly pure?: boolean;
  /** Where its questions are put, and waited for. */
  readonly github?: string;
}

/** Runs a process here, as far as it can go. Standard output carries the record alone. */
export async function runHere(job: Job, host: Host): Promise<ExitStatus> {
  await checkFiles(job);
  const movesFile = job.moves && sourceName(job.moves, '--moves');
  const moves =
    job.moves === undefined ? undefined : parseMoves(await jsonArgument(job.moves, '--moves'), movesFile!);
  const opening: MoveStep = moves?.[0]?.start === undefined ? {} : moves[0];
  checkAgreement(job, opening, movesFile);
  const given =
    (await readInput(job.input)) ??
    (opening.input && { value: opening.input, source: `${movesFile}: step 1`, folder: '.' });
  const input = given && { ...given, value: { ...postedTo(job.github, given.value), ...job.fixed } };
  const replies = job.replies === undefined ? undefined : await readReplies(job.replies);
  const clock = moves && virtualClock();
  const setup = { ...job, diagrams: [...job.targets.paths, ...job.diagrams], clock };
  const openChannels = await prepareChannels(host, job);

  return withEngine(host, setup, (engine, module) =>
    untilStopped(async (stop) => {
      const lack = lackOfAccounts(job, module.options.people);
      if (lack) throw usageError(lack);
      const { parley } = engine;
      const process = chooseProcess(
        parley,
        job.targets,
        job.processFor?.(engine.bundles, input?.value ?? {}).process ?? job.process ?? opening.start,
      );
      const takesOnlyReplies = job.handlers === undefined || putsQuestion(engine.bundles, process.id);
      checkReplies(replies ?? [], !takesOnlyReplies);
      const start = { startAt: job.startAt ?? opening.startAt, by: opening.by ?? job.by, wait: false };
      const { id } = await startRun(parley, process, input, start);
      const notes = watchNotes(parley, id);
      const tellReceipts = receiptsOf(engine, id);
      const seen = new Set<string>();
      const drive = async (): Promise<void> => {
        let run = await running(parley.next(id));
        if (moves && clock)
          run = await running(playMoves(parley, moves, { clock, run: id, file: movesFile }));
        if (job.github !== undefined)
          return askOnGitHub(engine, id, { openChannels, stop, isShared: job.store !== undefined });
        const atTerminal = isInteractive() && !replies && !moves;
        await interact(
          {
            parley,
            bundles: engine.bundles,
            notes,
            tellReceipts,
            seen,
            stop,
            call: { by: job.by },
            replies: replies ?? [],
            atTerminal,
            realTime: !clock,
          },
          run,
        );
      };
      let run: Run;
      try {
        await Promise.race([drive(), aborted(stop), strayError()]);
      } finally {
        // However the driving ended, what was answered so far is not to be lost.
        await notes.finish();
        run = await parley.get(id);
        await conclude(engine, run, setup, seen, tellReceipts);
      }
      return exitStatusOf(run);
    }),
  );
}

/** Rejects with the first error that nothing catches, such as one in a timer that a handler left behind. */
function strayError(): Promise<never> {
  return new Promise((_, reject) => process.once('uncaughtException', reject));
}

async function checkFiles(job: Job): Promise<void> {
  const { targets, input, replies, moves, out, journal, redact, github } = job;
  if (github !== undefined && replies !== undefined)
    throw usageError('expected --github or --replies, but found both.');
  checkStandardInputReadOnce(...targets.paths, input, replies, moves);
  if (journal === '-')
    throw usageError('expected a file for --journal: standard output carries the record alone.');
  if (redact.length > 0 && journal === undefined) throw usageError('expected --redact only with --journal.');
  await checkOut(out);
  if (journal !== undefined) await declareOutput(journal, '--journal');
}

function checkAgreement(job: Job, opening: MoveStep, file: string | undefined): void {
  const clashes = {
    '--process': job.process !== undefined && job.process !== (opening.start ?? job.process),
    '--start-at': job.startAt !== undefined && job.startAt !== (opening.startAt ?? job.startAt),
    '--input': job.input !== undefined && opening.input !== undefined,
  };
  const [flag] = Object.entries(clashes).find(([, clash]) => clash) ?? [];
  if (flag !== undefined)
    throw usageError(`${file}: step 1 and ${flag} both say how to start. Leave one of them out.`);
}
