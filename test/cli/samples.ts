import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

export const question = {
  question: 'Which database?',
  askedOf: { kind: 'person', id: 'release-manager' },
  options: [
    { id: 'sqlite', label: 'SQLite' },
    { id: 'postgres', label: 'PostgreSQL' },
  ],
};

export const chain = (id: string, tasks: string, ...more: string[]) =>
  process(
    id,
    nodes('startEvent', 's'),
    nodes('task', tasks),
    nodes('endEvent', 'e'),
    flows(['s', ...tasks.split(' '), 'e'].join('>')),
    ...more,
  );

export const oneTask = definitions(chain('main', 'a'));

export const review = definitions(
  process(
    'review',
    '<laneSet id="lanes"><lane id="lane" name="Release manager"><flowNodeRef>check</flowNodeRef></lane></laneSet>',
    nodes('startEvent', 's'),
    '<task id="check" name="Check the build"/>',
    '<exclusiveGateway id="ship" name="Ship it?"/>',
    nodes('endEvent', 'shipped held'),
    flows('s>check>ship'),
    flow('ship', 'shipped', { name: 'yes' }),
    flow('ship', 'held', { name: 'no' }),
  ),
);

export const timerAfter = (duration: string) =>
  definitions(
    process(
      'main',
      nodes('startEvent', 's'),
      `<intermediateCatchEvent id="t"><timerEventDefinition><timeDuration>${duration}</timeDuration></timerEventDefinition></intermediateCatchEvent>`,
      nodes('endEvent', 'e'),
      flows('s>t>e'),
    ),
  );

/** A folder with these files in it. What is not text or bytes is written as JSON. */
export function folderWith(files: Record<string, unknown>) {
  const asFile = (content: unknown) =>
    typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content);
  const cwd = scratch(
    Object.fromEntries(Object.entries(files).map(([name, content]) => [name, asFile(content)])),
  );
  const text = (name: string) => readFileSync(join(cwd, name), 'utf8');
  return { cwd, text, json: (name: string) => JSON.parse(text(name)), store: join(cwd, '.parley/runs.db') };
}

/** The first command of this name that an output offers. */
export function offered(output: string, name: string) {
  const line = new RegExp(`parley ${name} .*`).exec(output)?.[0];
  if (!line) throw new Error(`expected "parley ${name}" in:\n${output}`);
  return line.trim();
}
