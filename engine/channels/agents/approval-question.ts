import { createHash } from 'node:crypto';
import type { ApprovalQuestion, ToolCall } from '../../api/approval.ts';
import { ParleyError } from '../../values/errors.ts';
import { isList, isObject, toJson, type Json, type JsonObject } from '../../values/json.ts';
import { checkKeys } from '../../values/keys.ts';
import { maxToolCallCharacters } from '../../values/limits.ts';
import { acceptParty, describeParty } from '../../values/party.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { unicodeEscaped } from '../../values/unicode-escape.ts';
import { show } from '../../values/wording.ts';

/** The fields of the discussion's input that the caller words. None of them changes what a yes means. */
export const callersFields = ['why', 'known', 'where', 'deadline', 'remindEvery'];

export const yes = 'yes';
export const no = 'no';

/** A tool call as it is put to a person. */
export interface PutCall {
  /** A copy, so that what is approved cannot change while the person thinks. */
  readonly input: Json;
  /** The name and the arguments as the messages show them. */
  readonly shown: string;
  readonly key: string;
  readonly discussionInput: JsonObject;
}

// The arguments have a field of their own, so that data such as { "approved": false } is not taken for them.
const editSchema = {
  type: 'object',
  properties: {
    arguments: {
      type: 'object',
      // A form that is sent untouched approves nothing.
      minProperties: 1,
      description: 'To approve the call with other arguments, give all of them here and pick no option',
    },
  },
  required: ['arguments'],
  additionalProperties: false,
};

export function putCall(call: ToolCall, question: ApprovalQuestion): PutCall {
  checkCall(call);
  checkQuestion(question);
  const { id, name } = call;
  const { editable = true, scope, signal: _, ...passedOn } = question;
  const what = `the input of the tool call ${show(id)}`;
  const input = toJson(call.input, what, 'INVALID_INPUT', maxToolCallCharacters);
  const shown = `Tool: ${visibleJson(name)}\nArguments: ${visibleJson(withSortedKeys(input))}`;
  if (shown.length > maxToolCallCharacters) {
    const message = `${what} takes more than the limit of ${maxToolCallCharacters} characters to show.`;
    throw new ParleyError('LIMIT_EXCEEDED', message);
  }
  const digest = createHash('sha256')
    .update(JSON.stringify([scope, id, shown]))
    .digest('hex');
  const key = `tool-call:${digest}`;
  const discussionInput = {
    ...passedOn,
    id: key,
    // A reply is read by the words of the question, so none of a model's phrases may get into it.
    question: /^\w[\w-]{0,63}$/.test(name) ? `May I call the tool ${name}?` : 'May I call this tool?',
    verbatim: shown,
    options: [
      // A model's reading of an option that is hard to undo is only ever put back to the person.
      { id: yes, label: 'Approve', hardToUndo: 'a call that has been made cannot be taken back' },
      { id: no, label: 'Deny' },
    ],
    // This gives every channel a place in which to say why not.
    other: true,
    ...(editable && isObject(input) && { schema: editSchema }),
    ifUnsettled: 'The tool is not called.',
  };
  return { input, shown, key, discussionInput };
}

function checkCall(call: ToolCall): void {
  for (const field of ['id', 'name'] as const) {
    const value: unknown = isObject(call) ? call[field] : undefined;
    if (typeof value === 'string' && value !== '') continue;
    const message = `approveToolCall: expected the call's "${field}" to be some text, but found ${show(value)}.`;
    throw new ParleyError('INVALID_INPUT', message);
  }
}

function checkQuestion(question: ApprovalQuestion): void {
  checkKeys(question, ['askedOf', ...callersFields, 'editable', 'scope', 'signal'], 'approveToolCall');
  const { editable = true, scope = '', signal } = question;
  const askedOf = acceptParty(question.askedOf, 'approveToolCall: askedOf', 'INVALID_OPTION');
  if (askedOf.kind !== 'person') {
    const message = `approveToolCall: expected "askedOf" to be a person, but found ${describeParty(askedOf)}.`;
    throw new ParleyError('INVALID_OPTION', message);
  }
  if (typeof editable !== 'boolean')
    refuseOption('approveToolCall', '"editable" to be true or false', editable);
  if (typeof scope !== 'string') refuseOption('approveToolCall', '"scope" to be text', scope);
  if (signal !== undefined && !(signal instanceof AbortSignal))
    refuseOption('approveToolCall', '"signal" to be an AbortSignal', signal);
}

/** Arguments that come back from a store in another order are still the same call. */
function withSortedKeys(value: Json | undefined): Json | undefined {
  if (isList(value)) return value.map((item) => withSortedKeys(item)!);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, withSortedKeys(value[key])]));
}

/** What cannot be seen, passes for a space (as blank Braille does) or reorders the text. Space and line break are JSON's own. */
const invisible = /(?![ \n])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** JSON for the same value, in which every character can be seen. */
function visibleJson(value: Json | undefined): string {
  return JSON.stringify(value, undefined, 2).replace(invisible, unicodeEscaped);
}
