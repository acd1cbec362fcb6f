import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import {
  isObject,
  isQuestion,
  ParleyError,
  type JsonObject,
  type OpenRequest,
  type Parley,
} from '../../index.ts';
import { flatForm, type FlatForm } from './flat-fields.ts';

/** What the client reports that the person did. */
export interface Picked {
  readonly action: 'accept' | 'decline' | 'cancel';
  readonly content?: unknown;
}

type Asked = Pick<OpenRequest, 'schema' | 'form' | 'askedOf'>;

function formOf({ schema, form }: Asked): FlatForm | undefined {
  const shape = schema ?? form;
  return shape === undefined ? undefined : flatForm(shape, schema === undefined ? ['option', 'text'] : []);
}

export function pickerFor(question: OpenRequest): ElicitRequestFormParams {
  const { prompt, options = [], schema } = question;
  const form = formOf(question);
  const takesReply = schema === undefined;
  const oneOf = options.map(({ id, label }) => ({ const: id, title: label || id }));
  const isAlone = options.length === 0 && form === undefined;
  const requestedSchema = {
    type: 'object',
    properties: {
      ...(takesReply && oneOf.length > 0 && { option: { type: 'string', title: 'Your choice', oneOf } }),
      ...Object.fromEntries(form?.fields ?? []),
      ...(takesReply && {
        text: { type: 'string', title: isAlone ? 'Your answer' : 'Or in your own words' },
      }),
    },
    ...(!takesReply && { required: form!.required }),
  };
  return { mode: 'form', message: prompt!, requestedSchema } as ElicitRequestFormParams;
}

/** Accepting is a reply, declining a refusal, and dismissing silence. A schema of its own takes only the first. */
function outputOf(question: Asked, { action, content }: Picked): object | undefined {
  const filled: JsonObject = isObject(content) ? content : {};
  const data = formOf(question)?.read(filled);
  if (question.schema !== undefined) return action === 'accept' ? ((data ?? {}) as object) : undefined;
  if (action !== 'accept') return action === 'decline' ? { declined: true } : { silent: true };
  // Words beside a pick may qualify it, so the judge gets both.
  const text = [filled.option, filled.text].filter(
    (part): part is string => typeof part === 'string' && part.trim() !== '',
  );
  return { ...((text.length > 0 || data === undefined) && { text: text.join('\n') }), data };
}

/** The one place where this channel records a person's word. It gives the reason if the run refused it. */
export async function recordPicked(
  parley: Parley,
  run: string,
  request: string,
  picked: Picked,
): Promise<string | undefined> {
  // The journal has a question that has closed since, and a late answer is to be journalled too.
  const question =
    (await parley.get(run)).open.find((open) => open.id === request && isQuestion(open)) ??
    (await parley.journal(run))
      .filter((entry) => entry.type === 'asked')
      .findLast((entry) => entry.request === request);
  if (question === undefined)
    throw new ParleyError('UNKNOWN_REQUEST', `run ${run} has put no such question.`);
  const output = outputOf(question, picked);
  if (output === undefined) return 'The person did not fill in the form, so the question stays open.';
  try {
    await parley.complete(run, request, {
      output,
      by: { kind: 'person', id: question.askedOf?.id },
      wait: false,
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof ParleyError) || error.details.request === undefined) throw error;
    return `The person's answer was not taken: ${error.message}`;
  }
}
