import type { JsonObject, Ruling } from '../../engine/index.ts';
import { foldName, listOf, shortLine, show } from '../../engine/values/wording.ts';
import type { DiscussionJudgeData } from './data.ts';
import { readAnswer, type Problem } from './model-answer.ts';
import { passageIn } from './quote.ts';

export const choices = ['settles it', 'unclear', 'declined'];

const longestSay = 300;
const unquoted = 'The model quoted no words of the reply.';

/** The ruling that a model's verdict supports. `bundled` is the bundled judge's, which found the reply unclear. */
export function readVerdict(
  verdict: JsonObject,
  data: DiscussionJudgeData,
  bundled: Ruling,
): Ruling | Problem {
  const choice = typeof verdict.choice === 'string' ? foldName(verdict.choice) : '';
  if (!choices.includes(choice)) {
    return { problem: `expected "choice" to be ${listOf(choices)}, but found ${show(verdict.choice)}.` };
  }
  const quote = passageIn(data.reply.text ?? '', verdict.quote);
  if (choice === 'declined') return quote === undefined ? { ...bundled, reason: unquoted } : { choice };

  const said = choice === 'unclear' ? shortLine(verdict.say, longestSay) : undefined;
  const say = said === undefined ? undefined : { say: said };
  const answer = verdict.answer ?? '';
  if (answer === '') {
    if (choice === 'unclear') return { choice, output: { ...bundled.output, ...say } };
    return { problem: 'expected an "answer" with "settles it", but found none.' };
  }
  const reading = readAnswer(answer, data);
  if ('problem' in reading) return reading;

  const { values } = reading;
  const suggest = data.open ? values : values.answer;
  if (choice === 'unclear') return { choice, output: { suggest, ...say } };
  const doubt = quote === undefined ? unquoted : (reading.doubt ?? doubtAboutForm(data));
  return doubt === undefined
    ? { choice, output: { ...values, quote } }
    : { choice: 'unclear', output: { suggest }, reason: doubt };
}

/** The bundled judge did not settle on the data, so it is invalid or at odds with the text. */
function doubtAboutForm({ reply }: DiscussionJudgeData): string | undefined {
  return reply.data === undefined ? undefined : 'The reply also came with data.';
}
