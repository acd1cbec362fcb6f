import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileSchema } from '../../engine/values/schema.ts';
import { bundledSchemas } from '../../rolldown.config.ts';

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
    const fresh = compileSchema(JSON.parse(text));
    const agree = (value: unknown) => {
      expect([built(value), built.errors]).toEqual([fresh(value), fresh.errors]);
    };
    fc.assert(fc.property(valuesFor(text), agree), { seed: 1, numRuns: 100 });
  },
);
