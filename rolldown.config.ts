// Joins Parley's own modules into a few files, because Node spends longer finding and linking a small
// module than running it. Other packages stay ordinary imports, and what is loaded on use stays so.
// It also reads the bundled diagrams, compiles their schemas and has bpmn-engine compute their routes. That only
// shortens a cold start: a bundled diagram that has been edited is read afresh.
import { chmod, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { isAbsolute, resolve } from 'node:path';
import standalone from 'ajv/dist/standalone/index.js';
import { defineConfig, type Plugin } from 'rolldown';
import { bundled } from './bundled.ts';
import { viewerScript } from './engine/channels/web/assets.ts';
import { tabulate } from './engine/machine/stepper/move-table.ts';
import { Stepper } from './engine/machine/stepper/stepper.ts';
import type { Diagram } from './engine/model/model.ts';
import { bundledDiagram } from './engine/runtime/deployment/loaded-definitions.ts';
import type { PrebuiltDiagram } from './engine/runtime/deployment/prebuilt-diagrams.ts';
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

export async function withMoves(diagram: Diagram): Promise<PrebuiltDiagram> {
  const tables = diagram.processes.map(
    async (process) => [process, tabulate(process, await Stepper.load(process, false))] as const,
  );
  return { diagram, moves: new Map(await Promise.all(tables)) };
}

/** Code that rebuilds a graph of plain objects, lists and maps, with its cycles. */
function codeFor(root: object): string {
  const names = new Map([[root, 'o0']]);
  const isReference = (value: unknown): value is object => typeof value === 'object' && value !== null;
  const code = (value: unknown): string => {
    if (!isReference(value)) return JSON.stringify(value) ?? 'undefined';
    if (!names.has(value)) names.set(value, `o${names.size}`);
    return names.get(value)!;
  };
  const [made, links]: [string[], string[]] = [[], []];
  for (const [value, name] of names) {
    if (value instanceof Map) {
      made.push(`const ${name} = new Map();`);
      for (const [key, item] of value) links.push(`${name}.set(${code(key)}, ${code(item)});`);
    } else if (Array.isArray(value)) {
      made.push(`const ${name} = [];`);
      if (value.length > 0) links.push(`${name}.push(${value.map(code).join(', ')});`);
    } else {
      // A literal with every field, so that V8 lays the object out as it does one that was parsed.
      const fields = Object.entries(value).map(([key, item]) => {
        if (isReference(item)) links.push(`${name}.${key} = ${code(item)};`);
        return `${key}: ${isReference(item) ? 'null' : code(item)}`;
      });
      made.push(`const ${name} = { ${fields.join(', ')} };`);
    }
  }
  return [...made, ...links, 'module.exports = o0;\n'].join('\n');
}

const prebuild: Plugin = {
  name: 'prebuild',
  async load(id) {
    const entry = (key: string, fileName: string, source: string): string => {
      this.emitFile({ type: 'asset', fileName, source });
      return `[${JSON.stringify(key)}, () => load('../${fileName}')]`;
    };
    const table = (name: string, entries: readonly string[]): string =>
      `import { createRequire } from 'node:module';
      const load = createRequire(import.meta.url);
      export const ${name} = new Map([${entries.join(',\n')}]);`;
    if (resolve(id) === resolve('engine/values/prebuilt-validators.ts')) {
      const validators = [...bundledSchemas()].map(([text, name]) => {
        const { ajv, validate } = compileWithAjv(JSON.parse(text) as JsonSchema, { source: true });
        return entry(text, `validators/${name}.cjs`, standalone.default(ajv, validate));
      });
      return table('prebuiltValidators', validators);
    }
    if (resolve(id) !== resolve('engine/runtime/deployment/prebuilt-diagrams.ts')) return null;
    const diagrams = [];
    for (const { name } of bundled.bundles) {
      const [{ hash }, diagram] = await bundledDiagram(bundled.folder, name);
      diagrams.push(entry(hash, `diagrams/${name}.cjs`, codeFor(await withMoves(diagram))));
    }
    return table('prebuiltDiagrams', diagrams);
  },
};

const isPackage = (id: string): boolean => !id.startsWith('.') && !isAbsolute(id);

/** Node loads these sooner with `require`. To import CommonJS, it first compiles a lexer that finds the exports. */
const required = ['commander', '@photostructure/sqlite'];

const requiring: Plugin = {
  name: 'requiring',
  resolveId: (id) => (required.includes(id) ? `\0require:${id}` : null),
  load(id) {
    const name = /^\0require:(.*)/.exec(id)?.[1];
    if (name === undefined) return null;
    const members = Object.keys(createRequire(import.meta.url)(name) as object).filter(
      (key) => key !== 'default',
    );
    return `import { createRequire } from 'node:module';
      export const { ${members.join(', ')} } = createRequire(import.meta.url)('${name}');`;
  },
};

/** The pages need one file of bpmn-js, which takes 13 MB with its dependencies. So that file ships, unchanged. */
const viewer: Plugin = {
  name: 'viewer',
  async buildStart() {
    const files = {
      [viewerScript]: 'bpmn-js/dist/bpmn-navigated-viewer.production.min.js',
      'bpmn-viewer.LICENSE': 'bpmn-js/LICENSE',
    };
    for (const [name, path] of Object.entries(files)) {
      const source = await readFile(createRequire(import.meta.url).resolve(path));
      this.emitFile({ type: 'asset', fileName: `browser/${name}`, source });
    }
  },
};

const core = ['bundled.ts', 'engine/index.ts', 'engine/runtime/create-engine.ts'].map((file) =>
  resolve(file),
);

const forNode = defineConfig({
  input: ['index.ts', 'cli.ts', 'testing.ts', 'agents.ts', 'bpmn-engine.ts'],
  platform: 'node',
  external: (id) => isPackage(id) && !id.startsWith('\0') && !required.includes(id),
  plugins: [
    prebuild,
    requiring,
    viewer,
    { name: 'executable', writeBundle: () => chmod('dist/cli.js', 0o755) },
  ],
  output: {
    dir: 'dist',
    cleanDir: true,
    chunkFileNames: 'chunks/[name].js',
    minifyInternalExports: false,
    // Node would scan them at every start.
    comments: false,
    codeSplitting: {
      groups: [
        // What the library shares with `parley --help`. It imports no package, so package-folder.ts runs before any.
        {
          name: 'basics',
          test: /[\\/](values[\\/](package-folder|errors|store-address|unicode-escape|wording)|flush-telemetry)\.ts$/,
        },
        // With the basics, all that `parley --help` loads.
        { name: 'command-line', test: /[\\/]channels[\\/]cli[\\/]main\.ts$/ },
        // What every use of the library loads.
        { name: 'core', test: (id) => core.includes(resolve(id)) },
        // What a command that looks at runs loads besides, and then one that moves them.
        { name: 'with-engine', test: /[\\/]cli[\\/]\w+[\\/](command|options|run-view|with-engine)\.ts$/ },
        { name: 'run-here', test: /[\\/]cli[\\/]\w+[\\/]run-here\.ts$/ },
      ],
    },
  },
});

/** A page cannot load a package or a module of Node, and would stay blank. */
const selfContained: Plugin = {
  name: 'self-contained',
  renderChunk(code, { fileName }) {
    const [found] = /^import .*/m.exec(code) ?? [];
    if (found) this.error(`${fileName}: expected a page's script to import nothing, but found: ${found}`);
  },
};

/** Each page's script is one file. Of the engine it gets only the few plain functions that it calls. */
const forBrowser = ['main', 'report-page'].map((name) =>
  defineConfig({
    input: `engine/channels/web/browser/${name}.ts`,
    external: isPackage,
    plugins: [selfContained],
    treeshake: { moduleSideEffects: false },
    output: { file: `dist/browser/${name}.js`, codeSplitting: false },
  }),
);

export default [forNode, ...forBrowser];
