import { maxJsonDepth } from '../values/limits.ts';
import type { Element } from './element.ts';
import { impliedLanguage } from './foreign-language.ts';
import type { Expression } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';

/** FEEL unless the diagram says otherwise, or the text is plainly in another language. */
export function readExpression(element: Element | undefined, parsed: ParsedFile): Expression | undefined {
  const text = element?.body?.trim();
  if (element === undefined || !text) return undefined;
  const language = languageOf(element, parsed);
  const isFeel = /^\d+$/.test(text) || (language ? /feel/i.test(language) : passesForFeel(text, parsed));
  return { text: isFeel ? text.replace(/^=\s*/, '') : text, isFeel };
}

function passesForFeel(text: string, parsed: ParsedFile): boolean {
  if (!parsed.rules.tellsLanguages) return !/^[$#]\{/.test(text);
  return impliedLanguage(text, parsed)?.readsAsFeel !== false;
}

/** The language that an expression names, or else its file. */
export function languageOf(element: Element, parsed: ParsedFile): string | undefined {
  // moddle reports XPath for a file that names no language; only an attribute that was written counts.
  const ofFile = Object.hasOwn(parsed.root, 'expressionLanguage')
    ? parsed.root.expressionLanguage
    : undefined;
  const isMarkedAsFeel = element.body?.trim().startsWith('=');
  return element.language || element.$attrs?.language || (isMarkedAsFeel ? undefined : ofFile);
}

/** In an attribute, Camunda marks FEEL with a leading `=`. */
export function feelAfterEquals(text: string): Expression | undefined {
  const trimmed = text.trim();
  return trimmed.startsWith('=') ? { text: trimmed.slice(1).trim(), isFeel: true } : undefined;
}

/** For an attribute that can only be FEEL, with or without the `=`. */
export function asFeel(text: string): Expression {
  return feelAfterEquals(text) ?? { text: text.trim(), isFeel: true };
}

/** `${name}` only names a variable, in any language; more than that is another engine's to evaluate. */
export function plainNameIn(template: string): string | undefined {
  return /^[$#]\{\s*([\w.]+)\s*\}$/.exec(template.trim())?.[1];
}

/** The names in `order.total`. One that has a dot or a square bracket in it stands in backticks. */
export function pathIn(text: string): [string, ...string[]] | undefined {
  const parts = text.match(/`[^`]*`|[^.`[\]]+/g) ?? [];
  const names = parts.map((part) => part.trim().replace(/^`(.*)`$/s, '$1'));
  const isPath = parts.join('.') === text && names.length > 0 && !names.includes('') && !/^\s*=/.test(text);
  return isPath && names.length <= maxJsonDepth ? (names as [string, ...string[]]) : undefined;
}

/** Nothing can evaluate it, so a judge or somebody outside decides. */
const unwritten: Expression = { text: '', isFeel: false };

/**
 * Gives the condition of each of a scope's flows. Where the diagram shows a decision but has no text for it,
 * with an empty condition or with a default flow out of an activity, the flow is not simply taken.
 */
export function flowConditions(
  flows: readonly Element[],
  parsed: ParsedFile,
): (flow: Element) => Expression | undefined {
  const ways = new Map<Element | undefined, number>();
  const withCondition = new Set<Element | undefined>();
  const withText = new Set<Element | undefined>();
  for (const flow of flows) {
    const { sourceRef, conditionExpression } = flow;
    ways.set(sourceRef, (ways.get(sourceRef) ?? 0) + 1);
    if (conditionExpression === undefined || sourceRef?.default === flow) continue;
    withCondition.add(sourceRef);
    if (conditionExpression.body?.trim()) withText.add(sourceRef);
  }
  return (flow) => {
    const { sourceRef: source, conditionExpression } = flow;
    if (source === undefined || source.default === flow) return undefined;
    const written = readExpression(conditionExpression, parsed);
    if (written || ways.get(source) === 1) return written;
    // A gateway with no condition text on any flow opens a choice anyway, so its flows need no mark.
    const isUnwritten = source.$instanceOf('bpmn:Activity')
      ? conditionExpression || (source.default && !withCondition.has(source))
      : conditionExpression && withText.has(source);
    return isUnwritten ? unwritten : undefined;
  };
}
