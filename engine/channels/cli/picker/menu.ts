import type { CompleteOptions } from '../../../api/parley.ts';
import type { OpenRequest } from '../../../api/run.ts';
import { isQuestion } from '../../../present/open-requests.ts';
import { inOwnWords, takesOwnWords } from '../../../present/own-words.ts';
import { isObject, type Json } from '../../../values/json.ts';
import type { Reply } from '../../../values/reply.ts';
import { fillFacts, fillForm, notBlank } from './form.ts';
import { Closed, type Item, type Prompts } from './prompts.ts';

/** What somebody gave: a reply to a question, or what completes any other request. */
export type Given = { readonly reply: Reply } | { readonly completion: CompleteOptions };

type Way = Item<() => Given | Promise<Given>>;

/** Offers the ways to resolve a request. Throws `Closed` if it is left for later. */
export async function offer(prompts: Prompts, request: OpenRequest): Promise<Given> {
  const later: Way = { label: 'Leave it for later', value: () => Promise.reject(new Closed()) };
  const ways = request.kind === 'choice' ? waysToChoose(prompts, request) : waysToDo(prompts, request);
  return (await prompts.decide(messageFor(request), [...ways, later]))();
}

function messageFor(request: OpenRequest): string {
  if (request.facts) return 'A decision table chooses the way';
  if (request.kind === 'choice') return 'Which way?';
  return isQuestion(request) ? 'Your answer' : 'Is it done?';
}

function waysToChoose(prompts: Prompts, { branches = [], multiple, facts }: OpenRequest): Way[] {
  if (facts)
    return [
      {
        label: 'Give the facts',
        value: async () => ({ completion: { output: await fillFacts(prompts, facts) } }),
      },
    ];
  const items = branches.map(({ id, name, target }) => ({ value: id, label: name.trim() || `To ${target}` }));
  const several: Way = {
    label: 'Several of these',
    value: async () => ({ completion: { choice: await prompts.pickSeveral('Which ways?', items, true) } }),
  };
  const each = items.map(({ value, label }): Way => ({
    label,
    value: () => ({ completion: { choice: value } }),
  }));
  return multiple ? [...each, several] : each;
}

function waysToDo(prompts: Prompts, request: OpenRequest): Way[] {
  const { schema, form, options = [], card } = request;
  const completed = (output: Json): Given => ({ completion: { output: isObject(output) ? output : {} } });
  const withOutput = async (): Promise<Given> =>
    completed(await fillForm(prompts, schema ?? { type: 'object' }, 'Output'));
  if (!isQuestion(request)) {
    if (schema !== undefined) return [{ label: 'Yes: fill in its output', value: withOutput }];
    return [
      { label: 'Yes', value: () => completed({}) },
      { label: 'Yes, with some output', value: withOutput },
    ];
  }
  // Beside options, a form that requires nothing adds to the pick. Any other is a way to answer by itself.
  const addsToPick =
    options.length > 0 && isObject(form) && isObject(form.properties) && form.required === undefined;
  const picked = async (text: string): Promise<Given> => {
    const data = addsToPick ? await fillForm(prompts, form, 'Answer') : {};
    return { reply: isObject(data) && Object.keys(data).length === 0 ? { text } : { text, data } };
  };
  const picks = options.map(({ id, label, hardToUndo }): Way => ({
    // A hint shows only under the cursor, and the recommendation is to be seen from the start.
    label: `${label ?? id}${id === card?.recommended ? ' (recommended)' : ''}`,
    hint: hardToUndo ? 'hard to undo' : undefined,
    value: () => (schema === undefined ? picked(id) : completed({ text: id })),
  }));
  if (schema !== undefined) return [...picks, { label: 'Fill in the answer', value: withOutput }];
  const fill: Way = {
    label: 'Fill in the answer',
    value: async () => ({ reply: { data: await fillForm(prompts, form!, 'Answer') } }),
  };
  const type: Way = {
    label: options.length > 0 && card?.other ? 'Something else, in my own words' : 'Type an answer',
    value: async () => ({ reply: inOwnWords(request, await prompts.type('In your own words', notBlank)) }),
  };
  const decline: Way = {
    label: 'Decline to answer',
    value: async () => {
      const text = await prompts.type('Why? (optional)', () => undefined);
      return { reply: { declined: true, ...(text.trim() !== '' && { text }) } };
    },
  };
  const fills = form === undefined || addsToPick ? [] : [fill];
  return [...picks, ...fills, ...(takesOwnWords(request) ? [type] : []), decline];
}
