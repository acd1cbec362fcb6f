import type { Bundle } from '../../../api/bundle.ts';
import { isDoable } from '../../../api/request-kinds.ts';
import type { OpenRequest, Run } from '../../../api/run.ts';
import { nextDue, sleepUntil } from '../../../present/due-times.ts';
import { isQuestion } from '../../../present/open-requests.ts';
import { mayAnswer } from '../../../values/audience.ts';
import { ParleyError } from '../../../values/errors.ts';
import { checkReply } from '../../../values/reply.ts';
import { counted } from '../../../values/wording.ts';
import type { ScriptedReply } from '../arguments/replies-file.ts';
import type { PromptSession } from '../core/prompt-session.ts';
import { particulars } from '../core/run-view.ts';
import { withoutOthersVotes } from '../core/voter.ts';
import { running, withProgress } from '../output/progress.ts';
import type { TellReceipts } from '../output/receipts.ts';
import { cyan, dim, indented, tell, warn } from '../output/terminal.ts';

export interface Interaction extends PromptSession {
  readonly bundles: readonly Bundle[];
  readonly replies: readonly ScriptedReply[];
  readonly tellReceipts: TellReceipts;
  readonly atTerminal: boolean;
  /** False under a virtual clock, where sleeping brings nothing nearer. */
  readonly realTime: boolean;
}

/** A timer or a retry is waited for if it is due this soon. */
const soonMs = 5000;
/** All such waits together, so that a cycle cannot hold the command for ever. */
const patienceMs = 60_000;

/** Stays with a run that has come to rest for as long as there is a reply, a person or a near timer to move it. */
export async function interact(interaction: Interaction, rested: Run): Promise<void> {
  const { parley, bundles, call, replies, atTerminal, realTime, stop, tellReceipts } = interaction;
  let run: Run | undefined = rested;
  let used = 0;
  let slept = 0;
  while (run && !stop.aborted) {
    const { id }: Run = run;
    const questions: OpenRequest[] = run.open.filter(isQuestion);
    const by = replies[used]?.by ?? call.by;
    const question = questions.find((each) => by && mayAnswer(each, by)) ?? questions[0];
    const doable: OpenRequest[] = withoutOthersVotes(bundles, run.open.filter(isDoable), call.by);
    const due = realTime ? nextDue(run, { deadlines: false }) : Infinity;
    const wait = Math.max(due - Date.now(), 0);
    if (question && used < replies.length) {
      await tellReceipts();
      run = await giveReply(interaction, run, question, replies[used++]!);
    } else if (atTerminal && doable.length > 0) {
      await tellReceipts();
      const { pickAndResolve } = await import('../picker/picker.ts');
      run = await pickAndResolve(interaction, run, doable);
    } else if (wait <= soonMs && slept + wait <= (doable.length > 0 ? soonMs : patienceMs)) {
      const began = Date.now();
      await withProgress('Waiting', () => sleepUntil(due, stop));
      slept += Date.now() - began;
      if (!stop.aborted) run = await running(parley.next(id));
    } else {
      break;
    }
  }
  if (used < replies.length) {
    warn(
      `${replies[used]!.file}: ${counted(replies.length - used, 'reply was', 'replies were')} left over, with no question open.`,
    );
  }
}

async function giveReply(
  { parley, call, seen }: PromptSession,
  run: Run,
  question: OpenRequest,
  { reply, by, file, number }: ScriptedReply,
): Promise<Run> {
  if (!seen.has(question.id)) tell(particulars(question), '\n');
  seen.add(question.id);
  const words =
    Object.keys(reply).length === 1 && typeof reply.text === 'string' ? reply.text : JSON.stringify(reply);
  tell(cyan('> '), reply.silent ? dim('[silence]') : indented(words, '  ').trimStart(), '\n');
  try {
    // A question with a schema of its own takes any object that conforms to it.
    if (question.schema === undefined) checkReply(reply);
    return await running(parley.answer(run.id, reply, { by: by ?? call.by, request: question.id }));
  } catch (cause) {
    if (!(cause instanceof ParleyError)) throw cause;
    const message = `${file}: reply ${number}: ${cause.message}`;
    if (cause.code !== 'WRONG_ANSWERER' && cause.code !== 'TOO_LATE')
      throw new ParleyError(cause.code, message, { run: run.id }, { cause });
    warn(message);
    return parley.get(run.id);
  }
}
