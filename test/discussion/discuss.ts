import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { manualClock } from '../support/clock.ts';
import { parleyWith } from '../support/diagram.ts';
import { shared } from '../support/shared.ts';

export const id = 'Process_HumanAgentDiscussion';
export const ourDiagram = new URL('../../processes/discussion.bpmn', import.meta.url);
export const upstreamDiagram = shared('upstream/bootstrap/human-agent-discussion.bpmn');

export const person = { kind: 'person' } as const;
export const pick = {
  id: 'database',
  question: 'Which database?',
  askedOf: person,
  options: [
    { id: 'pg', label: 'PostgreSQL' },
    { id: 'lite', label: 'SQLite' },
  ],
};
export const withDefault = { ...pick, default: { option: 'lite', statedIn: 'CONTRIBUTING.md' } };
export const harness = { open: ['harness'], askedOf: person, candidates: ['bootstrap', 'cat-harness'] };
export const repositories = [
  { url: 'git.example/source', role: 'read-from' },
  { url: 'git.example/site', role: 'written-to' },
];
export const both = { ...harness, open: ['harness', 'repositories'], knownRepositories: repositories };

/** A Parley with these steps and gateways of the discussion replaced. */
export const parleyFor = ({ handlers = {}, judges = {}, ...options } = {}) =>
  parleyWith({ clock: manualClock(), handlers: { [id]: handlers }, judges: { [id]: judges }, ...options });

/** Starts a discussion and gives it replies for as long as it waits. */
export async function play(parley, input, replies = [], process = id) {
  let run = await parley.start(process, { input });
  const asked = [];
  while (run.status === 'waiting') {
    asked.push(run.open[0]);
    if (asked.length > replies.length) break;
    run = await parley.answer(run.id, replies[asked.length - 1]);
  }
  const journal = await parley.journal(run.id);
  const resolved = journal.filter(({ type }) => type === 'resolved');
  return {
    run,
    asked,
    journal,
    record: run.output,
    prompts: asked.map(({ prompt }) => prompt),
    path: resolved.map(({ request }) => request.replace(/:\d+$/, '')),
    flows: resolved.flatMap(({ choice = [] }) => choice),
    overruled: resolved.filter(({ overruled }) => overruled),
    notes: journal.filter(({ type }) => type === 'notified').map(({ text }) => text),
  };
}

export const discuss = async (input, replies = [], options = {}) =>
  play(await parleyFor(options), input, replies);

/** Compiles a schema file with a validator that is not the engine's. */
export function validatorOf(file: string | URL) {
  const ajv = new Ajv({ strict: false });
  addFormats(ajv);
  return ajv.compile(JSON.parse(readFileSync(file, 'utf8')));
}

export const ourSchema = (name: string) =>
  validatorOf(new URL(`../../schemas/${name}.schema.json`, import.meta.url));
export const specSchema = () => validatorOf(shared('spec/discussion.output.schema.json'));
