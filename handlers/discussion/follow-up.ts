import { isObject, schemaProblems, show } from '../../engine/index.ts';
import { hasWords } from './answers.ts';
import type { DiscussionData, Step } from './data.ts';
import { compose, ifSilent, layOut, recommend, staysOpen } from './message.ts';
import { answerName, repositoryFacts, sentence } from './phrases.ts';
import { subjectOf, type Subject } from './subject.ts';

export const A_FollowUp: Step = (data) => {
  const subject = subjectOf(data);
  const known = subject.open.includes('repositories') ? repositoryFacts(data.knownRepositories) : [];
  const noDefault = data.default && !subject.precondition ? ' The default no longer applies.' : '';
  const parts = {
    intro: {
      where: data.intro?.where,
      context: [...whatWasSettled(data), ...whatIsOpen(data, subject), 'I will only ask this once more.'],
      known: known.length > 0 ? known : undefined,
    },
    layout: layOut(subject),
    advice: {
      silence: `${ifSilent(data)}, or I still cannot tell, ${staysOpen}${noDefault}`,
      ...recommend(data, subject),
    },
  };
  return { prompt: compose(data, parts), ...parts };
};

function whatWasSettled(data: DiscussionData): string[] {
  if (data.settled?.harness) return [`I have noted the harness: ${answerName(data, data.settled.harness)}.`];
  return data.settled?.repositories ? ['I have noted the repositories.'] : [];
}

function whatIsOpen({ reply, settled }: DiscussionData, { open, options, schema }: Subject): string[] {
  if (reply?.silent) return ['I have had no answer yet.'];
  if (reply?.declined) return ['You declined to answer.'];
  const yours = hasWords(reply?.text) ? `Your reply, ${show(reply.text.trim())},` : 'Your reply';
  const gaps: string[] = [];
  if (schema !== undefined && reply?.data !== undefined) {
    const problems = schemaProblems(schema, reply.data).slice(0, 5);
    if (problems.length > 0) return ['Your answer does not fit.', ...problems.map(sentence)];
  }
  if (open.some((field) => field !== 'repositories')) {
    if (options.length > 0) {
      const how = 'Please give just its number or name.';
      gaps.push(
        `${yours} does not plainly pick one ${open.includes('harness') ? 'harness' : 'option'}. ${how}`,
      );
    } else if (schema !== undefined) gaps.push(`${yours} did not come in the form that I need.`);
    else if (open.includes('harness')) gaps.push(`${yours} does not name a harness.`);
    else gaps.push(`${yours} ${hasWords(reply?.text) ? 'did not settle it for me' : 'had no text in it'}.`);
  }
  if (open.includes('repositories')) {
    if (isObject(reply?.data) && reply.data.repositories !== undefined) {
      gaps.push(
        'I could not use your list: each repository needs a URL and a role, and one must be written-to.',
      );
    } else if (gaps.length > 0) gaps.push('The repositories are still open too.');
    else gaps.push(`${settled?.harness ? 'That' : yours} leaves the repositories open.`);
  }
  return gaps;
}
