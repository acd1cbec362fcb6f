import { partyKinds, type Party } from '../values/party.ts';
import { foldName, listOf, show } from '../values/wording.ts';
import { activitiFamily } from './drawn-for.ts';
import { nameOf, type Element } from './element.ts';
import type { Expression, Naming, Performers } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { feelAfterEquals, languageOf, plainNameIn } from './read-expression.ts';
import { attributesOf, camundaAttribute, extensions, harness, zeebeExtension } from './read-extensions.ts';

const fields = ['assignee', 'candidateUsers', 'candidateGroups'] as const;

/** Whom a step is for, in Zeebe's, Camunda 7's, the standard's and the harness's ways of saying so. */
export function readPerformers(element: Element, parsed: ParsedFile): Performers | undefined {
  if (!parsed.rules.honoursAssignments) return undefined;
  const zeebe = zeebeExtension(element, 'assignmentDefinition');
  const namings = [
    ...fields.flatMap((field) =>
      [zeebe[field], camundaAttribute(element, field, activitiFamily)].flatMap((text) =>
        sourcesIn(text ?? '', element, parsed).map((source) => ({ field, source })),
      ),
    ),
    ...(element.resources ?? []).flatMap((role) => namingsOfRole(role, element, parsed)),
  ];
  const fulfilment = fulfilmentOf(element, parsed);
  return namings.length > 0 || fulfilment ? { namings, fulfilment } : undefined;
}

function namingsOfRole(role: Element, step: Element, parsed: ParsedFile): Naming[] {
  const isOwner = role.$type === 'bpmn:PotentialOwner';
  if (!isOwner && role.$type !== 'bpmn:HumanPerformer') return [];
  const expression = role.resourceAssignmentExpression?.expression;
  const text = expression?.body?.trim();
  if (expression && text) {
    // jBPM lists its users here; the other engines take a bare name for a group.
    const field = !isOwner ? 'assignee' : parsed.engine === 'drools' ? 'candidateUsers' : 'candidateGroups';
    // A file's language is no reason to take a bare name for a variable.
    const isFeel =
      /feel/i.test(languageOf(expression, parsed) ?? '') && (expression.language || text.includes('"'));
    return sourcesIn(isFeel ? `=${text}` : text, step, parsed).map((source) => ({ field, source }));
  }
  // Nothing says whether a resource is one person or a role, so it stands for both.
  const source = role.resourceRef
    ? (nameOf(role.resourceRef) ?? parsed.idOf(role.resourceRef))
    : nameOf(role);
  return source
    ? [
        { field: 'candidateUsers', source },
        { field: 'candidateGroups', source },
      ]
    : [];
}

/** FEEL after `=`, or else names and `${variable}`s with commas between. */
function sourcesIn(text: string, step: Element, parsed: ParsedFile): Naming['source'][] {
  const feel = feelAfterEquals(text);
  if (feel) return feel.text === '' ? [] : [feel];
  const parts = text.split(',').map((part) => part.trim());
  const sources = parts.filter((part) => part !== '').map(sourceOf);
  if (sources.every((source) => source !== undefined)) return sources;
  parsed.remark(
    step,
    `the assignment ${show(text)} cannot be evaluated, so it is not enforced. Use names, \${variable}, or FEEL after "=".`,
  );
  return [];
}

function sourceOf(part: string): string | Expression | undefined {
  const [, wrapper, inner = part] = /^(user|group)\s*\(\s*(.*?)\s*\)$/s.exec(part) ?? [];
  const variable = plainNameIn(inner);
  if (variable !== undefined)
    return { text: wrapper ? `"${wrapper}(" + ${variable} + ")"` : variable, isFeel: true };
  return /[{}"$]|\w\(/.test(inner) ? undefined : part;
}

function fulfilmentOf(element: Element, parsed: ParsedFile): Party['kind'][] | undefined {
  const written = extensions(element, harness, 'fulfilment').flatMap(
    (each) => attributesOf(each).kinds?.match(/[^\s,]+/g) ?? [],
  );
  const kinds = partyKinds.filter((kind) => written.map(foldName).includes(kind));
  if (kinds.length > 0) return kinds;
  if (written.length > 0) {
    const hint = parsed.didYouMean(written[0]!, () => partyKinds);
    const problem = `expected the kinds of fulfilment to include ${listOf(partyKinds)}, but found ${show(written.join(' '))}`;
    parsed.remark(element, `${problem}, so it is not enforced.${hint}`);
  }
  return undefined;
}
