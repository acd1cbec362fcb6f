// Which of a process instance's data is somebody's word. Nobody but they can write that.

import { askingBundle, putsQuestion } from '../../api/bundle.ts';
import type { Entry } from '../../api/entry.ts';
import { RequestHistory } from '../../journal/request-history.ts';
import { pathIn } from '../../journal/request-id.ts';
import type { Instance } from '../../machine/state.ts';
import { mentions, outputCollectionOf } from '../../model/mappings.ts';
import type { Node, Source } from '../../model/model.ts';
import { shapeOf } from '../../values/form-schema.ts';
import { isObject, own, type JsonObject, type JsonSchema } from '../../values/json.ts';
import { claimsIn } from '../../values/party.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { locate } from '../deployment/locate.ts';

/** Gives a test of a name. `versions` are the data as it is, and as somebody wants it to be. */
export function isSpokenIn(
  deployment: Deployment,
  instance: Instance,
  journal: readonly Entry[],
): (name: string, ...versions: JsonObject[]) => boolean {
  // All that a bundled process knows leads to the record of what somebody said.
  if (deployment.bundleOf(instance.process)) return () => true;
  const { bundles } = deployment;
  const { asking } = askingBundle(bundles);
  const calls = [...instance.process.nodes.values()].filter(({ callee }) => putsQuestion(bundles, callee));
  const names = new Set([
    ...replyNames(deployment, instance, journal),
    ...calls.flatMap((call) => namesAround(deployment, call, [])),
  ]);
  return (name, ...versions) =>
    names.has(name) || versions.some((data) => claimsIn(own(data, name), asking.answererField).length > 0);
}

/** The names that replies were written under, or will be: those to its own questions, and to its callees'. */
function replyNames(
  deployment: Deployment,
  { path, process }: Instance,
  journal: readonly Entry[],
): string[] {
  const requests = new RequestHistory(journal);
  return journal.flatMap((entry) => {
    if (entry.type !== 'asked') return [];
    const closer = requests.closerOf(entry.request);
    const given = closer?.type === 'resolved' && isObject(closer.output) ? Object.keys(closer.output) : [];
    const expected = entry.schema === undefined ? ['text'] : fieldsOf(entry.schema);
    let names = entry.replyAs === undefined ? [...expected, ...given] : [entry.replyAs];

    const { calls, node, process: asker } = locate(deployment, entry.request);
    // After a rename, the id that a question had may lead nowhere.
    if (node === undefined)
      return asker === undefined || asker === process || pathIn(entry.request) === path ? names : [];
    for (const step of [node, ...calls.map((call) => call.node).reverse()]) {
      names = namesAround(deployment, step, names);
      if (step.process === process) return names;
    }
    return [];
  });
}

/** Follows names that are written inside a step to those under which the step's process comes to have their values. */
function namesAround(deployment: Deployment, step: Node, inside: readonly string[]): string[] {
  const { id, type, loop, call, mappings, body, parent } = step;
  const written = recordFields(deployment, step) ?? inside;
  const result = type === 'call' || loop?.type === 'multi' ? [id] : [];
  const mapped = (mappings?.outputs ?? [])
    .filter(({ source }) => [...written, ...result].some((name) => reads(source, name)))
    .map(({ target }) => target[0]);
  const collections = [step, body?.chooser].flatMap((node) => (node && outputCollectionOf(node)?.name) ?? []);
  const passed = type === 'call' && !call?.returnsAllData ? [] : written;
  const names = [...passed, ...result, ...mapped, ...collections];
  return parent ? namesAround(deployment, parent, names) : names;
}

/** For a call to a bundled process: the fields of its record, less those that only repeat its input. */
function recordFields(deployment: Deployment, step: Node): string[] | undefined {
  const callee = step.type === 'call' ? deployment.callee(step) : undefined;
  if (callee === undefined || !deployment.bundleOf(callee)) return undefined;
  const input = fieldsOf(deployment.inputRules(callee).input);
  const fields = [...callee.nodes.values()].flatMap((end) => fieldsOf(deployment.schemaOf(end, 'records')));
  return [...new Set(fields)].filter((name) => !input.includes(name));
}

function reads(source: Source, name: string): boolean {
  if (source.type === 'feel') return mentions(source.expression, name);
  return source.type === 'copy' && source.name === name;
}

function fieldsOf(schema: JsonSchema | undefined): string[] {
  return schema === undefined ? [] : shapeOf(schema, schema).members.map(({ key }) => key);
}
