import { askingBundle, bundleToAsk, putsQuestion, type Bundle } from '../../api/bundle.ts';
import type { Engine } from '../../api/engine.ts';
import { outlineOf } from '../../journal/outline.ts';
import { checkNoForgedRecord, withRecordsOf } from '../../present/whose-word.ts';
import { ParleyError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { listOf } from '../../values/wording.ts';
import { text, wait, type Arguments, type Call, type Tool } from './tool.ts';

interface AskArguments extends Arguments {
  readonly key?: string;
  readonly relay?: boolean;
  readonly reply?: JsonObject & { readonly request?: string };
  readonly decided?: readonly string[];
}

const noRelayedVotes = "a group's question cannot be relayed, as only a member's own word is a vote.";

const ownProperties = {
  askedOf: {
    anyOf: [{ type: 'object' }, { type: 'array', items: { type: 'object' } }],
    description:
      'Who may answer: { kind: "person" or "agent", id? }. Left out, the person at this client. A list of them, each with an id, decides as a group.',
  },
  decided: {
    type: 'array',
    items: { type: 'string' },
    description: 'The `instance` of earlier questions, oldest first. What they settled is not asked again.',
  },
  key: text('Makes repeating this call harmless: the same key gives the same question.'),
  instance: text('A question that was already put, to fetch its result or to carry a `reply`.'),
  wait,
  relay: {
    type: 'boolean',
    description:
      'The question is put through you, and you bring the reply. The record then names you, not the person. Use it only if the person will not answer in any other way.',
  },
  reply: {
    type: 'object',
    description: 'Your own reply, or one that you relay. To pick an option, give its id as `text`.',
    properties: {
      request: text('The `request` that it answers. Give it, so that it cannot go to a later question.'),
      text: { type: 'string' },
      other: { type: 'boolean', description: '`text` is an answer outside the options.' },
      data: { description: 'As the `form` says.' },
      declined: { type: 'boolean' },
    },
    additionalProperties: false,
  },
  actor: text('Who you are, for the record.'),
};

export function askTool({ parley, bundles }: Engine): Tool<AskArguments> {
  const fieldsOf = ({ process }: Bundle): JsonObject =>
    (parley.processes().find(({ id }) => id === process)!.input as JsonObject).properties as JsonObject;
  const fields = fieldsOf(askingBundle(bundles));
  const groupFields = bundles
    .flatMap((bundle) => (bundle.polling ? Object.entries(fieldsOf(bundle)) : []))
    .filter(([name]) => !Object.hasOwn(fields, name));
  return {
    name: 'ask',
    title: 'Ask the person',
    isAdditive: true,
    description:
      'Put ONE question to the person, and get the record of what was settled. Give `question`, with `why`, `options` and what each costs, and what you `recommend`. If the result is still waiting, show the person its prompt and `answerWith`, and call again with `instance`. Never guess the answer: an unsettled question is a proper end.',
    properties: {
      ...fields,
      ...Object.fromEntries(groupFields),
      ...ownProperties,
    },
    async act({ instance, key, relay, reply, wait: _wait, actor: _actor, ...question }, call) {
      if (instance !== undefined && Object.keys(question).length > 0) {
        const found = listOf(Object.keys(question), 'and');
        throw new ParleyError(
          'INVALID_INPUT',
          `expected "instance" or a new question, but found ${found} too.`,
        );
      }
      let id = instance ?? (await begin(call, await inputFor(call, question), { key, relay }));
      if (instance !== undefined && relay) id = await takeOver(call, instance);
      if (reply) await give(call, id, reply);
      return { interact: id };
    },
  };
}

function isPoll({ bundles }: Engine, id: string): boolean {
  return bundles.some(({ process, polling }) => polling && process === id);
}

async function inputFor(
  { engine, by }: Call,
  { decided = [], ...question }: Pick<AskArguments, 'decided'>,
): Promise<JsonObject> {
  await checkNoForgedRecord(engine, question, by, { takesDecided: true });
  const input = askingBundle(engine.bundles).asking.inputFor(question);
  return decided.length > 0 ? withRecordsOf(engine, decided, input) : input;
}

async function begin(
  { engine, parley, by }: Call,
  question: JsonObject,
  { key, relay }: AskArguments,
): Promise<string> {
  const { process, asking } = bundleToAsk(engine.bundles, question);
  if (relay && !asking) throw new ParleyError('WRONG_ANSWERER', noRelayedVotes);
  const input = relay ? asking!.through(question, by) : question;
  return (await parley.start(process, { input, key, by, wait: false })).id;
}

/** Withdraws an agent's own question to a person, and puts it again through the agent. */
async function takeOver(call: Call, id: string): Promise<string> {
  const { engine, parley, by } = call;
  const { process, asking } = askingBundle(engine.bundles);
  const [header] = await outlineOf(engine.pages(id));
  if (header?.type === 'started' && isPoll(engine, header.process))
    throw new ParleyError('WRONG_ANSWERER', noRelayedVotes);
  if (header?.type !== 'started' || header.process !== process || header.by?.kind !== 'agent') {
    const message =
      'only a question that an agent put with "ask" can be relayed. This one stays with whom it asks.';
    throw new ParleyError('WRONG_ANSWERER', message);
  }
  if (asking.askedOf(header.input).kind === 'agent') return id;
  await parley.cancel(id, { by, reason: 'It is put again through the agent.' });
  return begin(call, header.input, { key: `relay of ${id}`, relay: true });
}

async function give(
  { engine, parley, by }: Call,
  id: string,
  { request, declined, other, ...words }: NonNullable<AskArguments['reply']>,
): Promise<void> {
  const run = await parley.get(id);
  if (!putsQuestion(engine.bundles, run.process)) {
    throw new ParleyError('INVALID_INPUT', `${id} is an instance of ${run.process}. Use workflow_complete.`);
  }
  try {
    const reply = { ...words, ...(declined === true && { declined }), ...(other === true && { other }) };
    await parley.answer(id, reply, { request, by, wait: false });
  } catch (error) {
    if (!(error instanceof ParleyError) || error.code !== 'WRONG_ANSWERER') throw error;
    if (isPoll(engine, run.process)) throw error;
    const advice = 'To pass on what you were told, as your own word, call again with relay: true.';
    throw new ParleyError(error.code, `${error.message} ${advice}`, error.details);
  }
}
