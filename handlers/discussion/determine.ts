import { describeParty } from '../../engine/values/party.ts';
import { callersPlace } from '../wording.ts';
import { hasWords } from './answers.ts';
import { hasOneReader, type DiscussionData, type Fact, type Precondition, type Step } from './data.ts';
import { decisionsOf } from './decided.ts';
import { answerName, quote, repositoryFacts, usualRoles } from './phrases.ts';
import { wasTyped } from './quote.ts';
import { preconditionQuestions, undeterminedIn } from './subject.ts';

export const A_DetermineContext: Step = (data) => {
  const learned: Fact[] = hasWords(data.context) ? [{ fact: data.context }] : [];
  const fact = data.clarified?.context;
  if (fact) {
    const answer = hasOneReader(data) ? 'your answer' : 'an earlier answer';
    learned.push({ fact, source: wasTyped(fact, data) ? answer : `inferred from ${answer}` });
  }
  let repositories = data.open ? repositoryFacts(data.knownRepositories) : [];
  for (const { values, record } of decisionsOf(data)) {
    const source = `decided earlier by ${describeParty(record.answeredBy)}`;
    if (values.harness) learned.push({ fact: `The harness is ${answerName(data, values.harness)}`, source });
    if (values.repositories) {
      repositories = repositoryFacts(values.repositories).map((each) => ({ ...each, source }));
    }
  }
  return { learned: [...learned, ...repositories] };
};

export const A_DetermineRoles: Step = ({ where }, { callers }) => ({
  where: {
    process: where?.process,
    task: where?.task,
    role: where?.role ?? (callers.at(-1)?.lane || usualRoles.role),
    askedRole: where?.askedRole ?? usualRoles.askedRole,
  },
});

export const A_DetermineProcess: Step = ({ where }, { callers }) => {
  const caller = callers.at(-1);
  if (!caller) return {};
  const { process, task } = callersPlace(caller);
  // The calling step is no step of some other process that the input names.
  if (where?.process !== undefined && where.process !== process && where.process !== caller.process)
    return {};
  return {
    where: {
      process: where?.process ?? process,
      task: where?.task ?? task,
      role: where?.role,
      askedRole: where?.askedRole,
    },
  };
};

const stakes: Readonly<Record<Precondition, string>> = {
  process: 'otherwise your answer could be recorded against the wrong work',
  role: 'the roles say what I may ask for and who gets to decide',
  context: 'I could not establish what is known so far, and might reopen something that is settled',
};

export const A_AskUndeterminedFirst: Step = (data) => {
  const [precondition] = undeterminedIn(data);
  if (!precondition) return {};
  return {
    first: {
      question: preconditionQuestions[precondition],
      why: `I need to clear this up before I ask what I came to ask: ${stakes[precondition]}.`,
      guess: guessAt(precondition, data),
    },
  };
};

function guessAt(precondition: Precondition, { where }: DiscussionData): string | undefined {
  if (precondition === 'role' && where?.role && where.askedRole && where.role !== usualRoles.role) {
    return `${quote(where.role)} for me and ${quote(where.askedRole)} for you`;
  }
  if (precondition !== 'process' || !where?.process) return undefined;
  return `${quote(where.process)}${where.task ? `, at the step ${quote(where.task)}` : ''}`;
}
