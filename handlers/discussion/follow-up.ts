import { defaultValues } from './answers.ts';
import type { DiscussionData, Step, Values } from './data.ts';
import { compose, ifSilent, layOut, recommend, verbatimOf, whenUnsettled } from './message.ts';
import { takesYesAsAnswer } from './offer.ts';
import { answerName, repositoryFacts } from './phrases.ts';
import { shortfallOf } from './shortfall.ts';
import { subjectOf, type Subject } from './subject.ts';

export const A_FollowUp: Step = (data, { callers }) => {
  const subject = subjectOf(data);
  const readBack = readBackOf(data, subject);
  const { sentences, isQuestion } = shortfallOf(data, subject, readBack);
  // Somebody who asked something back is given all that is known once more.
  const restated = isQuestion ? data.intro : undefined;
  const repositories = subject.open.includes('repositories')
    ? repositoryFacts(readBack?.repositories ?? data.knownRepositories)
    : [];
  const known = restated?.known ?? repositories;
  const noDefault = defaultValues(data) && !subject.precondition ? ' The default no longer applies.' : '';
  const parts = {
    intro: {
      where: data.intro?.where,
      context: [
        ...whatWasSettled(data),
        ...sentences,
        ...(restated?.context ?? verbatimOf(data, subject)),
        'I will only ask this once more.',
      ],
      known: known.length > 0 ? known : undefined,
    },
    layout: layOut(data, subject),
    advice: {
      silence: whenUnsettled(data, callers, `${ifSilent(data)}, or I still cannot tell`) + noDefault,
      ...recommend(data, subject),
    },
  };
  return { prompt: compose({ ...data, readBack }, parts), ...parts, readBack };
};

/** Beside a harness the known list is read back too, so that one yes answers all that the message asks. */
function readBackOf({ suggested, knownRepositories }: DiscussionData, subject: Subject): Values | undefined {
  if (!suggested || takesYesAsAnswer(subject)) return undefined;
  return subject.confirmable
    ? { ...suggested, repositories: suggested.repositories ?? knownRepositories }
    : suggested;
}

/** How a follow-up begins where the first reply settled a part. A record is read by these too. */
export const noted = { harness: 'I have noted the harness', repositories: 'I have noted the repositories' };

function whatWasSettled(data: DiscussionData): string[] {
  if (data.settled?.harness) return [`${noted.harness}: ${answerName(data, data.settled.harness)}.`];
  return data.settled?.repositories ? [`${noted.repositories}.`] : [];
}
