// An oxlint plugin that holds every import to the layers of docs/architecture.md, type imports included.
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The engine's folders. Each may import only from those before it, so there is no circle among them. */
const layers = `
  values api
  model/feel model/time model model/dmn
  journal
  machine/stepper machine machine/events machine/lifecycle machine/elements machine/reposition machine/interpreter
  store/contract store/sharing store/memory store/folder store/sqlite store/postgres store
  runtime/deployment runtime/telemetry runtime/actor runtime/offline runtime/operations runtime/messages runtime
  present present/posting
  tools/moves tools/replay tools/explore tools/types tools/check/analysis tools/check/rules tools/check
  channels/agents channels/agents/frameworks channels/mcp channels/web channels/web/browser
  channels/bpmn-engine channels/github channels/slack
  channels/cli/output channels/cli/arguments channels/cli/core
  channels/cli/picker channels/cli/interactive channels/cli/commands channels/cli`
  .trim()
  .split(/\s+/)
  .map((folder) => `engine/${folder}`);

const bpmnEngine = ['bpmn-engine', 'bpmn-elements', 'moddle-context-serializer'];

const root = fileURLToPath(new URL('..', import.meta.url));
const fromRoot = (path) => relative(root, path).replaceAll(sep, '/');
const channelOf = (path) => /^engine\/channels\/(\w+)/.exec(path)?.[1];

function engineProblem(file, target) {
  const [from, to] = [file, target].map((path) => layers.indexOf(dirname(path)));
  if (file === 'engine/index.ts') return channelOf(target) && 'The public API has nothing of a channel.';
  if (from < 0) return `${dirname(file)} is in no layer. Add it to the list in .ci/layers.mjs.`;
  if (to < 0) return 'The engine imports only its own layers.';
  if (to > from) return `${dirname(file)} comes before ${dirname(target)}, and cannot import from it.`;
  return channelOf(target) && channelOf(target) !== channelOf(file) && 'No channel imports another.';
}

function bundleProblem(file, target, isType) {
  const isAllowed =
    dirname(target) === dirname(file) ||
    ['engine/index.ts', 'handlers/reader/index.ts'].includes(target) ||
    ['engine/values', 'schemas', 'handlers'].includes(dirname(target)) ||
    (isType && dirname(target) === 'engine/api');
  return (
    !isAllowed &&
    "A bundled process imports only the package's exports, values/, the types in api/, the reader, the schemas and the files at the top of handlers/."
  );
}

function problemWith(file, name, isType) {
  if (bpmnEngine.includes(name.split('/')[0])) {
    const mayKnow = ['engine/machine/stepper', 'engine/channels/bpmn-engine'].includes(dirname(file));
    return !mayKnow && 'Only the stepper and the adapter know bpmn-engine.';
  }
  if (name.split('/')[0] === 'parley-bpmn') return 'The source does not import the built package.';
  if (!name.startsWith('.')) return undefined;
  const target = fromRoot(join(root, dirname(file), name));
  return file.startsWith('engine/') ? engineProblem(file, target) : bundleProblem(file, target, isType);
}

const order = {
  create(context) {
    const check = ({ source, importKind, exportKind }) => {
      if (typeof source?.value !== 'string') return;
      const message = problemWith(
        fromRoot(context.filename),
        source.value,
        (importKind ?? exportKind) === 'type',
      );
      if (message) context.report({ node: source, message });
    };
    const nodes = [
      'ImportDeclaration',
      'ImportExpression',
      'ExportNamedDeclaration',
      'ExportAllDeclaration',
      'TSImportType',
    ];
    return Object.fromEntries(nodes.map((node) => [node, check]));
  },
};

export default { meta: { name: 'layers' }, rules: { order } };
