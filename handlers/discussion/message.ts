import type { Caller } from '../../engine/api/run.ts';
import type { Option } from '../../engine/index.ts';
import { counted } from '../../engine/values/wording.ts';
import { callerDecides } from '../wording.ts';
import { describeShape } from './answer-shape.ts';
import { allowsOther, defaultValues, hasWords, isDefaultHardToUndo, optionsOf } from './answers.ts';
import { hasOneReader, type DiscussionData, type Fact, type Round, type Step, type Values } from './data.ts';
import { durationInWords } from './duration-words.ts';
import { answerName, oneLine, optionName, quote, sentence, usualRoles, valuesInWords } from './phrases.ts';
import { isNumbered } from './picks.ts';
import { wasTyped } from './quote.ts';
import { questionsAfter, subjectOf, undeterminedIn, type Subject } from './subject.ts';

export const A_GiveContext: Step = (data, { callers }) => {
  const subject = subjectOf(data);
  const context = (subject.precondition ? [data.first?.why] : [harnessDecision(subject), data.why])
    .filter(hasWords)
    .map(sentence)
    .concat(verbatimOf(data, subject));
  const known = [...(data.known ?? []), ...(data.learned ?? [])];
  return {
    intro: {
      where: `${placeOf(data, callers)} ${rolesOf(data)}`,
      context: context.length > 0 ? context : undefined,
      known: known.length > 0 ? known : undefined,
    },
  };
};

export function verbatimOf({ verbatim }: DiscussionData, { precondition }: Subject): string[] {
  return hasWords(verbatim) && !precondition ? [verbatim] : [];
}

function placeOf(data: DiscussionData, callers: readonly Caller[]): string {
  if (data.clarified?.process) return toldAbout('where this belongs', data.clarified.process, data);
  if (undeterminedIn(data).includes('process')) return 'I could not determine which process I am in.';
  const { process, task } = data.where ?? {};
  if (!process) return task ? `I am at the step ${quote(task)}.` : 'I am idle, not in any process.';
  const outer = callers.length > 1 && callers.at(-1)?.processName === process && callers[0]?.processName;
  const within = outer && outer !== process ? ` (part of ${quote(outer)})` : '';
  return `I am in the process ${quote(process)}${within}${task ? `, at the step ${quote(task)}` : ''}.`;
}

function rolesOf(data: DiscussionData): string {
  if (data.clarified?.role) return toldAbout('our roles', data.clarified.role, data);
  if (undeterminedIn(data).includes('role')) return 'I could not determine my role or yours.';
  const { role = usualRoles.role, askedRole = usualRoles.askedRole } = data.where ?? {};
  return `My role is ${oneLine(role)}, and I am asking you as ${oneLine(askedRole)}.`;
}

function toldAbout(topic: string, answer: string, data: DiscussionData): string {
  if (!wasTyped(answer, data)) return `From an earlier answer I have inferred ${topic}: ${quote(answer)}.`;
  // Where anybody may answer, the next reader need not be the one who replied before.
  return `${hasOneReader(data) ? 'You told me' : 'I was told'} ${topic}: ${quote(answer)}.`;
}

function harnessDecision({ open }: Subject): string | undefined {
  if (open.includes('harness')) {
    const where = open.includes('repositories') ? ', and where' : '';
    return `I need to know which harness to set up${where}. The choice cannot be undone, so it is yours.`;
  }
  if (!open.includes('repositories')) return undefined;
  return 'I need to know which repositories to read from, and which one to write the harness to.';
}

export const A_LayOutOptions: Step = (data) => ({ layout: layOut(data, subjectOf(data)) });

export function layOut(data: DiscussionData, { open, options, schema, confirmable }: Subject): string {
  const lines: string[] = [];
  const repositories = open.includes('repositories');
  if (repositories && !open.includes('harness')) {
    return confirmable ? `Reply "confirm" if that list is right. If not, ${listThem}` : `Please ${listThem}`;
  }
  if (options.length > 0) {
    const numbered = isNumbered(options);
    lines.push(options.length > 1 ? 'The options:' : 'The only option I see:');
    options.forEach((option, index) =>
      lines.push(`${numbered ? `${index + 1}.` : '-'} ${optionLine(option)}`),
    );
  }
  if (schema !== undefined) {
    lines.push(`${options.length > 0 ? 'Or give an answer of your own. ' : ''}${describeShape(schema)}`);
  }
  if (!data.open && options.length > 0 && allowsOther(data)) lines.push('Or answer in your own words.');
  if (confirmable) {
    lines.push(`If the repositories are right, add ", confirm" after the harness. If not, ${listThem}`);
  } else if (repositories) lines.push(`Along with the harness, ${listThem}`);
  return lines.join('\n');
}

const listThem = 'list each repository with its role: read-from or written-to.';

function optionLine(option: Option): string {
  const { id, cost, hardToUndo } = option;
  const name = optionName(option);
  const notes: string[] = [];
  if (hasWords(cost)) notes.push(`Cost: ${sentence(oneLine(cost))}`);
  if (hasWords(hardToUndo)) notes.push(`Hard to undo: ${sentence(oneLine(hardToUndo))}`);
  else if (hardToUndo === true) notes.push('Hard to undo.');
  const title = name === id ? name : `${name} (${oneLine(id)})`;
  return notes.length > 0 ? `${title}\n   ${notes.join(' ')}` : title;
}

export const A_Recommend: Step = (data, context) => {
  const subject = subjectOf(data);
  if (!subject.precondition && isDefaultHardToUndo(data)) {
    context.log.warn(
      `The default ${quote(data.default!.option)} is hard to undo, so it is neither stated nor applied.`,
    );
  }
  const assumed = !subject.precondition && defaultValues(data);
  const otherwise = data.ifUnsettled
    ? ` ${whenUnsettled(data, context.callers, 'If you reply and nothing is settled')}`
    : '';
  const silence = assumed
    ? `${ifSilent(data)}, I will ${defaultAction(data)}, and record it as my assumption, not as your answer.${otherwise}`
    : whenUnsettled(data, context.callers, ifSilent(data));
  return { advice: { silence, ...recommend(data, subject) } };
};

/** Completes "If …" with what the caller will do. */
export function whenUnsettled(data: DiscussionData, callers: readonly Caller[], condition: string): string {
  const next = callersPlan(data, callers);
  return next === undefined
    ? `${condition}, the question stays open and the work that depends on it stops.`
    : `${condition}: ${next}`;
}

/** A calling process goes on after an unsettled record, so even if it has not said how, nothing is said to stop. */
export function callersPlan({ ifUnsettled }: DiscussionData, callers: readonly Caller[]): string | undefined {
  if (hasWords(ifUnsettled)) return sentence(ifUnsettled);
  return callers.length > 0 ? callerDecides : undefined;
}

export function ifSilent({ deadline }: DiscussionData): string {
  return `If you do not answer${deadline ? ` within ${durationInWords(deadline)}` : ''}`;
}

function defaultAction(data: DiscussionData): string {
  return `${data.open ? 'write to' : 'go with'} ${defaultName(data)}`;
}

export function defaultName(data: DiscussionData): string {
  const { option, statedIn = '' } = data.default ?? {};
  return `${answerName(data, option)}, the default stated in ${oneLine(statedIn)}`;
}

export function recommend(data: DiscussionData, { precondition, open, options }: Subject): Round['advice'] {
  if (precondition && data.first?.guess) {
    return { recommendation: `What I was given points to ${data.first.guess}, but I will not assume that.` };
  }
  const { option, why } = data.recommend ?? {};
  const onlyRepositories = open.length === 1 && open[0] === 'repositories';
  const aboutHarness = data.open?.includes('harness') || optionsOf(data).some(({ id }) => id === option);
  if (precondition || option === undefined || (onlyRepositories && aboutHarness)) {
    const what = options.length > 1 ? 'one' : 'one answer over another';
    return { recommendation: `I have no basis to prefer ${what}.` };
  }
  const name = `${onlyRepositories ? 'writing to ' : ''}${answerName(data, option)}`;
  return {
    recommendation: `I recommend ${name}${hasWords(why) ? `: ${sentence(why)}` : '.'}`,
    recommended: options.find(({ id }) => id === option)?.id,
  };
}

export const A_PutQuestion: Step = (data) => ({ prompt: compose(data, data) });

/** The whole message. A part whose step the diagram leaves out is left out of it. */
export function compose(
  data: DiscussionData,
  { intro, layout, advice }: Pick<DiscussionData, 'intro' | 'layout' | 'advice'>,
): string {
  const more = questionsAfter(data);
  const count = more === 0 ? '' : `\n(${counted(more, 'more question')} after this one.)`;
  return [
    intro?.where,
    ...paragraphsOf(intro?.context ?? [], data.verbatim),
    intro?.known?.length ? `What I know:\n${intro.known.map(factLine).join('\n')}` : '',
    layout,
    [advice?.recommendation, advice?.silence].filter(Boolean).join('\n'),
    questionLine(data, subjectOf(data)).trim() + count,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The sentences run on, and the verbatim text stands apart from them. */
function paragraphsOf(context: readonly string[], verbatim: string | undefined): string[] {
  const at = context.findIndex((part) => part === verbatim);
  if (at < 0) return [context.join(' ')];
  return [context.slice(0, at).join(' '), context[at]!, context.slice(at + 1).join(' ')];
}

export const readBackOpening = 'Did you mean';

/** The question, and after it what a follow-up reads back. */
export function questionLine(data: DiscussionData, { question }: Subject): string {
  return data.readBack ? `${question.trim()} ${readBackQuestion(data, data.readBack)}` : question;
}

export function readBackQuestion(data: DiscussionData, readBack: Values): string {
  return `${readBackOpening} ${valuesInWords(optionsOf(data), readBack)}?`;
}

function factLine({ fact, source }: Fact): string {
  return `- ${oneLine(fact)}${hasWords(source) ? ` (source: ${oneLine(source)})` : ''}`;
}
