// A Standard Schema that was given to `wait`, or to the discussion, is in no `schemas` that a program could load.

import type { Request } from '../../machine/state.ts';
import { attachSameCode, isMarked, lacksCode } from '../../values/standard-schema.ts';
import { answerSchemaIn } from '../deployment/schema-code.ts';
import { Attempt } from './attempt.ts';
import type { LiveRun } from './live-run.ts';
import { attachAnswerCode } from './question.ts';

/** Finds the code that is to check an answer to this request. False if that is lost, and only JSON Schema is left. */
export function findQuestionCode({ deployment, state }: LiveRun, request: Request): boolean {
  const { schema, form } = request.question ?? {};
  if (!isMarked(schema)) {
    attachAnswerCode(deployment, state.id, request);
    return form === undefined || !lacksCode(answerSchemaIn(request.data));
  }
  const attach = (): void =>
    deployment.givenSchemas.attach(state.id, [request.firstId ?? request.id], schema);
  attach();
  if (lacksCode(schema)) attachSameCode(schema, [deployment.schemaOf(request.node, 'outputs')]);
  const binding = deployment.binding(request.node, 'handler');
  if (lacksCode(schema) && binding?.pure) {
    // A pure handler may run again, and then gives its schema again.
    void new Attempt(
      deployment,
      state.id,
      request,
      binding,
      request.attempts,
      request.openedAt,
      () => {},
    ).run();
    attach();
  }
  return !lacksCode(schema);
}
