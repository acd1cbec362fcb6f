// What a handlers module can import, in a folder where the package is not installed.
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { command } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { oneTask } from './samples.ts';

/** Node cannot see these packages' exports in their source. */
const hidden = (members: string) => `const api = { ${members} }; module.exports = api;`;

const project = {
  'a.bpmn': oneTask,
  'node_modules/loud/index.js': hidden(
    'shout: (text) => text.toUpperCase(), Horn: class { static size = 3 }',
  ),
  'node_modules/late/index.js': hidden('when: "later"'),
  'tsconfig.json': '\uFEFF{ // Comments and a last comma.\r\n "extends": "./config/base.json", }',
  'config/base.json': '{ "compilerOptions": { "paths": { "@/*": ["../src/*"] } } }',
  'src/word.ts': `import loud from 'loud'; export const word: string = typeof loud.shout;`,
  'src/count.ts': `export let count = 0; export const add = () => void count++;`,
};

async function run(files: Record<string, string>, module: string) {
  const cwd = scratch({ ...project, ...files });
  const { stdout, stderr } = await command(['run', 'a.bpmn', '--handlers', module], { cwd });
  return stdout === '' ? stderr : JSON.parse(stdout);
}

test.for([
  ['flows/h.ts', {}],
  ['h.mjs', {}],
  ['h.js', { 'package.json': '{ "type": "module" }' }],
  ['flows/h.js', {}],
] as const)(
  '%s imports CommonJS by name, by tsconfig paths, and all of the package',
  async ([name, more]) => {
    const entryPoints = Object.keys(manifest.exports).filter((each) => !/\*|json$/.test(each));
    const source = `
    import loud, { shout, Horn } from 'loud';
    import { word } from '@/word';
    import { add, count } from '@/count.js';
    import schema from 'parley-bpmn/schemas/next-action-input.schema.json' with { type: 'json' };
    import manifest from 'parley-bpmn/package.json';
    ${entryPoints.map((each) => `import 'parley-bpmn${each.slice(1)}';`).join('\n')}
    const before = await count;
    export const handlers = { main: { a() {
      add();
      const diagram = import.meta.resolve('parley-bpmn/processes/discussion.bpmn').split('/').at(-1);
      return { got: [shout(word), Horn.size, loud.Horn === Horn, before, count, schema.required, manifest.name, diagram] };
    } } };`;
    expect(await run({ ...more, [name]: source }, name)).toEqual({
      got: ['FUNCTION', 3, true, 0, 1, ['task_id', 'ledger'], 'parley-bpmn', 'discussion.bpmn'],
    });
  },
);

test('TypeScript imports in the middle of a run', async () => {
  const source = `export const handlers = { main: { async a() {
    const [{ when }, { word }, { modelJudge }] = [await import('late'), await import('@/word'), await import('parley-bpmn/agents')];
    return { got: [when, word, typeof modelJudge] };
  } } };`;
  expect(await run({ 'h.ts': source }, 'h.ts')).toEqual({ got: ['later', 'function', 'function'] });
});

test('CommonJS can be exported again with a star, and can be an instance or a promise', async () => {
  const files = {
    'node_modules/client/index.js':
      'module.exports = new (class { #id = 7; get id() { return this.#id; } })();',
    'node_modules/ready/index.js': 'module.exports = Promise.resolve("ready");',
    'all.ts': `export * from 'loud';`,
    'h.ts': `import { shout } from './all';
      import { id } from 'client';
      import ready from 'ready';
      export const handlers = { main: { a: async () => ({ got: [shout('a'), id, await ready] }) } };`,
  };
  expect(await run(files, 'h.ts')).toEqual({ got: ['A', 7, 'ready'] });
});

test('a module that one of its imports leads back to is run once', async () => {
  const files = {
    'back.mjs': `import './h.mjs';`,
    'h.mjs': `import './back.mjs';
      globalThis.loads = (globalThis.loads ?? 0) + 1;
      /** @type {import('parley-bpmn').Bindings['handlers']} */
      export const handlers = { main: { a: () => ({ loads }) } };`,
  };
  expect(await run(files, 'h.mjs')).toEqual({ loads: 1 });
});

test('a tsconfig.json that cannot be read matters only to a module that needs it', async () => {
  const files = {
    'tsconfig.json': '{ "extends": "@tsconfig/absent" }',
    'plain.ts': `export const handlers = { main: { a: () => ({ done: true }) } };`,
    'aliased.ts': `export { word as handlers } from '@/word';`,
  };
  expect(await run(files, 'plain.ts')).toEqual({ done: true });
  expect(await run(files, 'aliased.ts')).toMatch(
    /@\/word[^]*tsconfig.json was not used: .*@tsconfig\/absent/,
  );
});
