import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createJiti, type Jiti, type JitiOptions } from 'jiti';
import { messageOf } from '../../../values/errors.ts';

type Exports = Readonly<Record<string, unknown>>;

const require = createRequire(import.meta.url);

/**
 * What jiti's own `createJiti` calls. Only here can `nativeImport` be given, so jiti's version is pinned. Its option
 * `interopDefault` is no substitute: it freezes an `export let` at the first read, and strips classes of their statics.
 */
const createWithHooks = require(join(dirname(require.resolve('jiti/package.json')), 'dist/jiti.cjs')) as (
  file: string,
  options: JitiOptions,
  hooks: { nativeImport: typeof nativeImport; createRequire: typeof createRequire; onError: typeof onError },
) => Jiti;

/** Imports a `.ts` or `.js` file, by its absolute path, as its own project would. `alias` goes before node_modules. */
export async function importModule(file: string, alias: Readonly<Record<string, string>>): Promise<Exports> {
  // With the module cache, a CommonJS package that is loaded already would come without its default export.
  const { options } = createJiti(import.meta.url, { alias, interopDefault: false, moduleCache: false });
  const hooks = { nativeImport, createRequire, onError };
  let withPaths: Jiti;
  try {
    withPaths = createWithHooks(file, { ...options, tsconfigPaths: dirname(file) }, hooks);
  } catch (fault) {
    // A server often lacks the dev dependency that a tsconfig.json extends, and most modules need no `paths`.
    return createWithHooks(file, options, hooks)
      .import<Exports>(file)
      .catch((cause: unknown) => {
        const remark = `Its tsconfig.json was not used: ${messageOf(fault)}`;
        throw new Error(`${messageOf(cause).trim()}\n${remark}`, { cause });
      });
  }
  return withPaths.import<Exports>(file);
}

/** Node names only those exports of a CommonJS module that it can see in the source. This has them all. */
async function nativeImport(id: string): Promise<Exports> {
  const namespace = (await import(id)) as Exports;
  const commonJs = require.cache[id.startsWith('file:') ? fileURLToPath(id) : id];
  if (commonJs === undefined) return namespace;
  const exported = Object(commonJs.exports) as Exports;
  return new Proxy(
    // `export *` passes on only the names that an object lists.
    { ...Object.fromEntries(Object.keys(exported).map((name) => [name, undefined])), ...namespace },
    // With a `then`, the module would be taken for a promise and replaced by its value.
    { get: (_, name: string) => (name in namespace || name === 'then' ? namespace : exported)[name] },
  );
}

function onError(error: Error): never {
  throw error;
}
