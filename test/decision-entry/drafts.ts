import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { parleyWith } from '../support/diagram.ts';
import { shared } from '../support/shared.ts';

export const id = 'Process_DecisionEntry';
export const examples = fileURLToPath(new URL('../../docs/examples/decision-entry', import.meta.url));

const read = (file: string | URL) => JSON.parse(readFileSync(file, 'utf8'));

export const entry = read(`${examples}/entries/tram-franchise.json`);

/** Runs the process on the entry with these changes, and gives these replies. */
export async function edit(changes: object, replies: readonly any[] = [], options = {}): Promise<any> {
  const parley = await parleyWith(options);
  let run = await parley.start(id, { input: { ...entry, ...changes } });
  const asked = [];
  for (const reply of replies) {
    asked.push(run.open[0]);
    run = await parley.answer(run.id, reply);
  }
  return { ...run, asked };
}

function validatorWithStandIn(file: string | URL) {
  const base = 'https://boston-energy-atlas.org/schema/';
  return new Ajv2020({ strict: false })
    .addSchema(
      read(new URL('../../schemas/common.schema.json', import.meta.url)),
      `${base}common.schema.json`,
    )
    .compile({ $id: `${base}decision.schema.json`, ...read(file) });
}

export const specValidator = () => validatorWithStandIn(shared('spec/decision.schema.json'));
export const ourValidator = () =>
  validatorWithStandIn(new URL('../../schemas/decision-entry.schema.json', import.meta.url));
