import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const built = (path: string) => join(import.meta.dirname, '../../dist', path);

test.for([
  ['browser/bpmn-viewer.js', 'bpmn-js/dist/bpmn-navigated-viewer.production.min.js'],
  ['browser/bpmn-viewer.LICENSE', 'bpmn-js/LICENSE'],
] as const)('%s ships unchanged, so that an install needs no bpmn-js', ([copy, original]) => {
  expect(readFileSync(built(copy), 'utf8')).toBe(readFileSync(require.resolve(original), 'utf8'));
  expect(require('../../package.json').dependencies).not.toHaveProperty('bpmn-js');
});

test('only the declarations that an entry point leads to are kept', () => {
  expect(existsSync(built('engine/api/parley.d.ts'))).toBe(true);
  expect(existsSync(built('engine/store/sqlite/connection.d.ts'))).toBe(false);
});
