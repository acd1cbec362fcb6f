import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bundled } from '../../bundled.ts';
import { lookingUp } from '../../engine/machine/stepper/move-table.ts';
import { Stepper, type Passage } from '../../engine/machine/stepper/stepper.ts';
import { bundledDiagram } from '../../engine/runtime/deployment/loaded-definitions.ts';
import { compileWithAjv } from '../../engine/values/ajv-compiler.ts';
import { bundledSchemas, withMoves } from '../../rolldown.config.ts';

const require = createRequire(import.meta.url);

/** Values built from the schema's own words, so that they get past its first checks. */
function valuesFor(text: string) {
  const words = fc.constantFrom(
    ...new Set(text.match(/(?<=[{[,:]")[\w-]+(?=")/g)),
    '',
    '2030-01-01T00:00:00Z',
  );
  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      words,
      fc.integer(),
      fc.boolean(),
      fc.array(tie('value')),
      tie('object'),
    ),
    object: fc.dictionary(words, tie('value'), { maxKeys: 20, size: 'max', noNullPrototype: true }),
  })).object;
}

test.for([...bundledSchemas()].map(([text, name]) => ({ text, name })))(
  'the validator $name, compiled by the build, finds what ajv finds at run time',
  ({ text, name }) => {
    const built = require(`../../dist/validators/${name}.cjs`);
    const fresh = compileWithAjv(JSON.parse(text)).validate;
    const agree = (value: unknown) => {
      expect([built(value), built.errors]).toEqual([fresh(value), fresh.errors]);
    };
    fc.assert(fc.property(valuesFor(text), agree), { seed: 1, numRuns: 100 });
  },
);

/** Each object of a graph once, with numbers for references. Deep equality would try every path through it. */
function flattened(root: object) {
  const objects = [root];
  const shallow = (value: unknown) => {
    if (typeof value !== 'object' || value === null) return value;
    return { reference: objects.includes(value) ? objects.indexOf(value) : objects.push(value) - 1 };
  };
  const rows = [];
  for (const object of objects) {
    const entries = object instanceof Map ? [...object] : Object.entries(object);
    rows.push([object.constructor.name, entries.map((entry) => entry.map(shallow))]);
  }
  return rows;
}

test.for(bundled.bundles)(
  'the diagram $name, read by the build, is what its file and bpmn-engine give',
  async ({ name }) => {
    const [, parsed] = await bundledDiagram(bundled.folder, name);
    expect(flattened(require(`../../dist/diagrams/${name}.cjs`))).toEqual(flattened(await withMoves(parsed)));
  },
);

test.for(bundled.bundles)(
  'a move that is looked up in $name is the one that bpmn-engine makes',
  async ({ name }) => {
    const { moves } = await withMoves((await bundledDiagram(bundled.folder, name))[1]);
    const ids = ({ arrivals, taken }: Passage) => [arrivals, taken].map((flows) => flows.map(({ id }) => id));
    expect(moves.size).toBeGreaterThan(0);
    for (const [process, table] of moves) {
      for (const node of table.keys()) {
        // A new one, to which the build's earlier moves can have done nothing.
        const engine = await Stepper.load(process, false);
        for (const flows of [undefined, ...node.outgoing.map((flow) => [flow]), node.outgoing.toReversed()])
          expect(ids(lookingUp(table).move(node, flows))).toEqual(ids(engine.move(node, flows)));
      }
    }
  },
);

/** The code of a built file, and of all that it loads at once. */
function loadedWith(file: string) {
  const files = new Set([new URL(`../../dist/${file}`, import.meta.url).href]);
  let code = '';
  for (const each of files) {
    const text = readFileSync(new URL(each), 'utf8');
    for (const [, path] of text.matchAll(/^(?:import|export) .*"(\..*)";$/gm))
      files.add(new URL(path!, each).href);
    code += text;
  }
  return code;
}

test.for([
  { file: 'index.js', needed: 'createEngine', spared: ['runCommandLine', 'ProcessReader'] },
  { file: 'chunks/status.js', needed: 'createEngine', spared: ['runHere', 'ProcessReader'] },
  { file: 'chunks/main.js', needed: 'runCommandLine', spared: ['createEngine'] },
])('$file does not load $spared', ({ file, needed, spared }) => {
  const code = loadedWith(file);
  const isDeclared = (name: string) => new RegExp(`(function|class|var|const) ${name}\\b`).test(code);
  expect([needed, ...spared].filter(isDeclared)).toEqual([needed]);
});
