// Schemas as people and their tools write them.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { definitions, nodes, parleyOn, process } from '../support/diagram.ts';

const diagram = definitions(process('P', nodes('startEvent', 's')));

/** Gives a function that says what is wrong with an input, if anything is. */
async function checkerFor(schema: object) {
  const parley = await parleyOn(diagram, { schemas: { P: { input: schema } } });
  return (input: object): Promise<string | undefined> =>
    parley.start('P', { input }).then(
      () => undefined,
      (error) => error.message,
    );
}

const field = (v: object, rest = {}) => checkerFor({ ...rest, properties: { v } });

describe('multipleOf', () => {
  test.for([
    [0.01, [0, 0.07, -19.99, 112022.93, 1234567.89, 9999999999999.99, 1e308], [1.005, 0.1 + 0.2, 1e-12]],
    [1, [2 ** 53, 1e21], [1e-10, 5e-324, 1.0000000001]],
    [3, [3e22, 9007199254740990], [1e22, 9007199254740991]],
    [1e-300, [1e300, 7e-300], [1.5e-300]],
    [1e12, [2e12], [1, 1e12 + 1]],
  ] as const)('%d', async ([multipleOf, good, bad]) => {
    const problemOf = await field({ multipleOf });
    for (const v of [...good, 'text']) expect(await problemOf({ v })).toBeUndefined();
    for (const v of bad)
      expect(await problemOf({ v })).toContain(
        `v: expected it to be multiple of ${multipleOf}, but found ${v}.`,
      );
  });

  test('agrees with whole numbers, wherever the decimal point is', async () => {
    // Up to 15 digits, a double keeps a decimal as it was written.
    const steps = fc.tuple(fc.integer({ min: 1, max: 999 }), fc.integer({ min: -290, max: 290 }));
    const amounts = fc.tuple(fc.bigInt(-(10n ** 11n), 10n ** 11n), fc.constantFrom(0n, 0n, 1n, -1n, 5n));
    const agrees = fc.asyncProperty(steps, fc.array(amounts, { minLength: 30 }), async ([step, at], list) => {
      const problemOf = await field({ multipleOf: Number(`${step}e${at}`) });
      for (const [times, off] of list) {
        const digits = times * BigInt(step) + off;
        const isAccepted = (await problemOf({ v: Number(`${digits}e${at}`) })) === undefined;
        expect(isAccepted).toBe(digits % BigInt(step) === 0n);
      }
    });
    await fc.assert(agrees, { seed: 1, numRuns: 40 });
  });
});

describe('$schema', () => {
  const tuple = { items: [{ exclusiveMinimum: 0 }] };
  const prefix = { prefixItems: tuple.items };

  test.for([
    ['http://json-schema.org/draft-04/schema#', { id: 'v', items: [{ minimum: 0, exclusiveMinimum: true }] }],
    ['http://json-schema.org/draft-06/schema#', tuple],
    ['https://json-schema.org/draft-07/schema', tuple],
    ['https://json-schema.org/draft/2019-09/schema', { ...tuple, unevaluatedItems: false }],
    ['http://json-schema.org/draft/2019-09/schema#', tuple],
    ['https://json-schema.org/draft/2020-12/schema#', prefix],
    ['https://spec.openapis.org/oas/3.1/dialect/base', prefix],
    ['http://json-schema.org/schema#', tuple],
    ['http://json-schema.org/schema', prefix],
  ] as const)('%s', async ([$schema, v]) => {
    const problemOf = await field(v, { $schema });
    expect(await problemOf({ v: [1] })).toBeUndefined();
    expect(await problemOf({ v: [0] })).toContain('v[0]: expected it to be > 0');
  });

  test('2019-09 has its own keywords', async () => {
    const problemOf = await checkerFor({
      $schema: 'https://json-schema.org/draft/2019-09/schema',
      $recursiveAnchor: true,
      properties: { next: { $recursiveRef: '#' }, card: true, code: true },
      dependentRequired: { card: ['code'] },
      unevaluatedProperties: false,
    });
    expect(await problemOf({ next: { card: 1, code: 2 } })).toBeUndefined();
    expect(await problemOf({ next: { card: 1, more: 2 } })).toMatch(/code[^]*next.more: there is no such/);
  });

  test.for(['http://json-schema.org/draft-03/schema#', 7])('%s is refused', async ($schema) => {
    await expect(checkerFor({ $schema })).rejects.toThrow(/draft-04 to 2020-12.*its \$schema is/);
  });
});

describe('pattern', () => {
  test.for([
    [String.raw`^[\w-.]+$`, 'a-b.c', 'a b'],
    [String.raw`^\d+\-\_\@\#$`, '1-_@#', '1-'],
    [String.raw`^{.*}$`, '{a}', 'a'],
    [String.raw`^\\p\-$`, '\\p-', 'p-'],
    [String.raw`^\p{L}+$`, 'Größe', 'p{L}'],
    [String.raw`^.$`, '😀', 'ab'],
    [String.raw`^[\p{L}\_\w-.]+\-\u{1F600}$`, 'ö_-.-😀', 'p{L}-😀'],
  ] as const)('%s', async ([pattern, good, bad]) => {
    const problemOf = await checkerFor({
      properties: { v: { pattern } },
      patternProperties: { [pattern]: { type: 'string' } },
    });
    expect(await problemOf({ v: good })).toBeUndefined();
    expect(await problemOf({ v: bad })).toContain('v: expected it to match pattern');
    expect(await problemOf({ [good]: 1 })).toContain('expected a string');
  });

  test.for([String.raw`\Aabc\z`, '[[:alpha:]]', 'a{,3}', String.raw`\p{Alnum}`, '('])(
    '%s is refused, not misread',
    async (pattern) => {
      await expect(field({ pattern })).rejects.toMatchObject({ code: 'INVALID_SCHEMA' });
    },
  );
});

describe('$id', () => {
  const address = ($id: string) => ({
    $id,
    properties: {
      zip: { $ref: '#/$defs/zip' },
      city: { $id: `${$id}-city`, $anchor: 'city', type: 'string' },
    },
    $defs: { zip: { $anchor: 'zip', type: 'string' } },
  });

  test.for(['Address', 'https://example.org/address.json', 'urn:example:address'])(
    '%s may stand on each use of a part',
    async ($id) => {
      const part = address($id);
      const problemOf = await checkerFor({ properties: { from: part, to: part, via: { $ref: $id } } });
      expect(await problemOf({ from: { zip: '1' }, to: { city: 'Ulm' } })).toBeUndefined();
      expect(await problemOf({ from: { zip: 1 }, to: { zip: 2, city: 3 }, via: { zip: 4 } })).toMatch(
        /from.zip: .*\n.*to.zip: .*\n.*to.city: .*\n.*via.zip: /,
      );
    },
  );

  test.for([{ $id: 'Part' }, { $id: '#part' }, { $anchor: 'part' }])(
    'parts that differ and share %j are each checked in place, unless a $ref has to choose',
    async (name) => {
      const properties = { a: { ...name, type: 'string' }, b: { ...name, type: 'number' } };
      const problemOf = await checkerFor({ properties });
      expect(await problemOf({ a: '', b: 1 })).toBeUndefined();
      expect(await problemOf({ a: 1, b: '' })).toMatch(/a: expected a string.*\n.*b: expected a number/);
      const c = { $ref: name.$id ?? '#part' };
      await expect(checkerFor({ properties: { ...properties, c } })).rejects.toThrow('two parts that differ');
    },
  );

  test('a recursive part may be used twice, and data that looks like an $id stays as it is', async () => {
    const tree = { $id: 'Tree', properties: { left: { $ref: 'Tree' }, tag: { const: { $id: 'Tree' } } } };
    const problemOf = await checkerFor({ properties: { one: tree, default: tree } });
    expect(await problemOf({ default: { tag: { $id: 'Tree' } } })).toBeUndefined();
    expect(await problemOf({ default: { left: { tag: 1 } } })).toContain('default.left.tag: expected');
  });
});
