import { formProblems } from '../../values/form-problems.ts';
import type { FormProblem } from '../../values/form-schema.ts';
import { isObject, type Json, type JsonSchema } from '../../values/json.ts';
import { attachSameCode } from '../../values/standard-schema.ts';
import type { LiveRun } from '../actor/live-run.ts';
import { outcomesFor, seenBySchema } from '../actor/outcomes.ts';
import { findQuestionCode } from '../actor/question-code.ts';
import { viewRequest } from '../actor/request-view.ts';
import { answerSchemaIn } from '../deployment/schema-code.ts';

/** Holds a form's values to the schemas that will judge them once they are sent. */
export function checkForm(run: LiveRun, id: string, data: Json): FormProblem[] {
  const { deployment, state } = run;
  const request = state.requests.get(id);
  // An answer that comes too late is still to be sent, so that it is journalled and told why.
  if (request === undefined) return [];
  findQuestionCode(run, request);
  const { schema, form } = viewRequest(deployment, request);
  if (schema === undefined) {
    attachSameCode(form, [answerSchemaIn(request.data)]);
    return form === undefined ? [] : formProblems(form, data);
  }
  const problems = formProblems(schema, data);
  if (request.purpose !== 'task' || problems.length > 0) return problems;
  // The schema that is shown may be a copy without its code, or only the first of two.
  const hasOutcome = outcomesFor(deployment, request) !== undefined;
  const seenBy = (each: JsonSchema): Json => (hasOutcome && isObject(data) ? seenBySchema(each, data) : data);
  return [request.question?.schema, deployment.schemaOf(request.node, 'outputs')].flatMap((each) =>
    each === undefined || each === schema ? [] : formProblems(each, seenBy(each)),
  );
}
