// tsc writes a declaration file for every module. This removes those that no entry point leads to, which would
// take 3 MB of an install.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const reached = new Set(Object.values(exports).flatMap(({ types }) => (types ? [resolve(types)] : [])));
for (const file of reached) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(
    /(?:from |import ?\(?)['"](\.[^'"]+)\.[jt]s['"]/g,
  ))
    reached.add(resolve(dirname(file), `${path}.d.ts`));
}
for (const name of readdirSync('dist', { recursive: true })) {
  const file = resolve('dist', name);
  if (file.endsWith('.d.ts') && !reached.has(file)) rmSync(file);
}
