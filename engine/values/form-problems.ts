// What a schema finds wrong with a form's values, for the person who filled it in. `schemaProblems` gives the
// same verdict in a programmer's words.

import type { ErrorObject } from 'ajv';
import { ParleyError } from './errors.ts';
import { isNeeded, shapeOf, type FormProblem } from './form-schema.ts';
import { isList, isObject, type Json, type JsonSchema } from './json.ts';
import { ruleInWords } from './rule-words.ts';
import { asSentence, pathOf, schemaErrors } from './schema.ts';
import { codeOf, issuesOf } from './standard-schema.ts';

const mostProblems = 100;

export function formProblems(schema: JsonSchema, value: Json): FormProblem[] {
  const code = codeOf(schema);
  const described = jsonSchemaProblems(schema, value);
  if (code === undefined || (!code.isOrigin && described.length > 0)) return described;
  // The code gives the verdict. Its own messages are for programmers, so they serve only where there is no other.
  return issuesOf(code, value)
    .slice(0, mostProblems)
    .map(
      ({ path, message }) =>
        described.find((each) => String(each.path) === String(path)) ?? { path, text: asSentence(message) },
    );
}

/** For a channel that cannot put a problem beside its field: `repositories 2 › Role: This is needed.` */
export function problemInWords(root: JsonSchema, { path, text }: FormProblem): string {
  let shape = shapeOf(root, root);
  let place = '';
  for (const key of path) {
    const isRow = shape.type === 'array';
    shape = shapeOf(root, isRow ? shape.schema.items : shape.members.find((each) => each.key === key)?.part);
    place += isRow ? ` ${Number(key) + 1}` : `${place && ' › '}${shape.title ?? key}`;
  }
  return place === '' ? text : `${place.trim()}: ${text}`;
}

function jsonSchemaProblems(schema: JsonSchema, value: Json): FormProblem[] {
  let errors: readonly ErrorObject[];
  try {
    errors = schemaErrors(schema, value);
  } catch (thrown) {
    // A question's `form` was never compiled. One that cannot be must not keep anybody from answering.
    if (thrown instanceof ParleyError && thrown.code === 'INVALID_SCHEMA') return [];
    throw thrown;
  }
  const kept: ErrorObject[] = [];
  const summaries = new Map<ErrorObject, string>();
  for (const error of errors) {
    // That one item is not the one looked for is no fault of that item.
    if (/\/(contains|propertyNames)\/./.test(error.schemaPath) && !isOfField(error)) continue;
    if (error.keyword !== 'anyOf' && error.keyword !== 'oneOf') {
      kept.push(error);
      continue;
    }
    // ajv lists what is wrong with each alternative just before it says that none fits.
    const outside = kept.findLastIndex(
      (each) => !`${each.instancePath}/`.startsWith(`${error.instancePath}/`),
    );
    const reasons = kept.splice(outside + 1).filter(({ params }) => params.type !== 'null');
    const alternatives = (error.schema as Json[]).filter((each) => !isObject(each) || each.type !== 'null');
    if (alternatives.length === 1 && reasons.length > 0) kept.push(...reasons);
    else summaries.set(kept[kept.push(error) - 1]!, noneFits(schema, error, reasons));
  }
  return kept.slice(0, mostProblems).map((error) => {
    const missing = error.params.missingProperty as string | undefined;
    if (missing !== undefined) return { path: [...pathOf(error), missing], text: isNeeded };
    return { path: pathOf(error), text: summaries.get(error) ?? ruleInWords(error) };
  });
}

const isOfField = ({ schemaPath }: ErrorObject): boolean =>
  /\/properties\/(contains|propertyNames)\//.test(schemaPath);

function noneFits(root: JsonSchema, error: ErrorObject, reasons: readonly ErrorObject[]): string {
  if (isList(error.params.passingSchemas)) return 'This fits several alternatives. Fill in only one of them.';
  const { members } = shapeOf(root, error.parentSchema);
  const ways = reasons.map((reason) => {
    const missing = reason.params.missingProperty as string | undefined;
    const name =
      missing && (shapeOf(root, members.find(({ key }) => key === missing)?.part).title ?? missing);
    const inner = pathOf(reason).slice(pathOf(error).length).join(' › ');
    return `${inner && `${inner}: `}${name ? `Fill in “${name}”.` : ruleInWords(reason)}`;
  });
  return [...new Set(ways)].slice(0, 5).join(' Or: ') || 'This fits none of the alternatives.';
}
