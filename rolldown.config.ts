// Joins Parley's own modules into a few files, because Node spends longer finding and linking a small
// module than running it. Other packages stay ordinary imports, and what is loaded on use stays so.
import { chmod } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import standalone from 'ajv/dist/standalone/index.js';
import { defineConfig, type Plugin } from 'rolldown';
import { bundled } from './bundled.ts';
import { compileWithAjv } from './engine/values/ajv-compiler.ts';
import type { JsonSchema } from './engine/values/json.ts';

/** Each schema of the bundled processes by its text, with the name of a place where it is used. */
export function bundledSchemas(): Map<string, string> {
  const names = new Map<string, string>();
  for (const { name, process, schemas } of bundled.bundles) {
    const { input, outputs, records } = schemas?.[process] ?? {};
    for (const [place, schema] of Object.entries({ input, ...outputs, ...records })) {
      if (schema !== undefined) names.set(JSON.stringify(schema), `${name}-${place}`);
    }
  }
  return names;
}

const precompileValidators: Plugin = {
  name: 'precompile-validators',
  load(id) {
    if (resolve(id) !== resolve('engine/values/precompiled.ts')) return null;
    const entries = [...bundledSchemas()].map(([text, name]) => {
      const { ajv, validate } = compileWithAjv(JSON.parse(text) as JsonSchema, { source: true });
      const fileName = `validators/${name}.cjs`;
      this.emitFile({ type: 'asset', fileName, source: standalone.default(ajv, validate) });
      return `[${JSON.stringify(text)}, () => load('../${fileName}')]`;
    });
    return `import { createRequire } from 'node:module';
      const load = createRequire(import.meta.url);
      export const precompiled = new Map([${entries.join(',\n')}]);`;
  },
};

const isPackage = (id: string): boolean => !id.startsWith('.') && !isAbsolute(id);

const forNode = defineConfig({
  input: ['index.ts', 'cli.ts', 'testing.ts'],
  platform: 'node',
  external: isPackage,
  plugins: [precompileValidators, { name: 'executable', writeBundle: () => chmod('dist/cli.js', 0o755) }],
  output: {
    dir: 'dist',
    cleanDir: true,
    chunkFileNames: 'chunks/[name].js',
    minifyInternalExports: false,
    codeSplitting: {
      groups: [
        // What every use of the library loads, and then what every command loads besides.
        {
          name: 'core',
          tags: ['$initial'],
          test: (id) => !/[\\/](channels[\\/]|cli\.ts|testing\.ts)/.test(id.slice(resolve().length)),
        },
        { name: 'command-line', test: /[\\/]channels[\\/]cli[\\/](main|run-here|with-parley)\.ts$/ },
      ],
    },
  },
});

/** Each page's script is one file. Of the engine it gets only the few plain functions that it calls. */
const forBrowser = ['main', 'report-page'].map((name) =>
  defineConfig({
    input: `engine/channels/web/browser/${name}.ts`,
    external: isPackage,
    treeshake: { moduleSideEffects: false },
    output: { file: `dist/browser/${name}.js`, codeSplitting: false },
  }),
);

export default [forNode, ...forBrowser];
