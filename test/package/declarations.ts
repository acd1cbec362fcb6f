import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { parseSync } from 'rolldown/utils';

/** `text` is missing for a name that comes from another package, which is then `file`. */
export interface Declaration {
  readonly name: string;
  readonly file: string;
  readonly text?: string;
  readonly nodes?: readonly unknown[];
}

const files = new Map<string, { text: string; body: any[]; comments: any[] }>();

/** A declaration file, with its comments blanked out. */
function read(file: string) {
  if (!files.has(file)) {
    let text = readFileSync(file, 'utf8');
    const { program, comments } = parseSync(file, text);
    for (const { start, end } of comments)
      text = text.slice(0, start) + ' '.repeat(end - start) + text.slice(end);
    files.set(file, { text, body: program.body, comments });
  }
  return files.get(file)!;
}

/** The paragraphs of the comment that stands before a node, each as one line. */
export function paragraphsOn(file: string, { start }: any) {
  const { text, comments } = read(file);
  const last = comments.findLast(({ end }) => end <= start);
  const isAdjacent = last?.value.startsWith('*') && /^[\s|]*(export\s+)?$/.test(text.slice(last.end, start));
  return isAdjacent
    ? (last.value as string)
        .replace(/^\s*\*/gm, '')
        .split(/\n\s*\n/)
        .map((paragraph) => paragraph.replace(/\s+/g, ' ').trim())
    : [];
}

export const commentOn = (file: string, node: any) => paragraphsOn(file, node).join(' ').trim();

export const textOf = (file: string, { start, end }: any) =>
  read(file)
    .text.slice(start, end)
    .replace(/^declare /, '')
    .replace(/\n\s*\n/g, '\n');
const declarationOf = (statement: any) => statement.declaration ?? statement;
const nameOf = (node: any): string | undefined => (node.declarations?.[0] ?? node).id?.name;
const target = (file: string, specifier: string) =>
  resolve(dirname(file), specifier.replace(/\.[jt]s$/, '.d.ts'));

const imported = (file: string, specifier: string, name: string) =>
  specifier.startsWith('.') ? find(target(file, specifier), name) : { name, file: specifier };

/** What a name means in a file. A global or a type parameter gives `undefined`. */
export function find(file: string, name: string): Declaration | undefined {
  const { body } = read(file);
  const nodes = body.map(declarationOf).filter((node) => nameOf(node) === name);
  if (nodes.length > 0)
    return { name, file, nodes, text: nodes.map((node) => textOf(file, node)).join('\n') };
  for (const { source, specifiers = [] } of body.filter((statement) => statement.source)) {
    const named = specifiers.find((each: any) => (each.exported ?? each.local).name === name);
    if (named) return imported(file, source.value, (named.imported ?? named.local).name);
  }
  return body
    .filter(({ type }) => type === 'ExportAllDeclaration')
    .filter(({ source }) => exportedNames(target(file, source.value)).includes(name))
    .map(({ source }) => imported(file, source.value, name))[0];
}

function exportedNames(file: string): string[] {
  return read(file).body.flatMap(({ type, source, declaration, specifiers }) => {
    if (type === 'ExportAllDeclaration') return exportedNames(target(file, source.value));
    if (type !== 'ExportNamedDeclaration') return [];
    return declaration ? [nameOf(declaration)] : specifiers.map((each: any) => each.exported.name);
  });
}

/** The declarations that a piece of syntax refers to. */
function* references(file: string, node: any): Generator<Declaration | undefined> {
  if (typeof node !== 'object' || node === null) return;
  let named = node.typeName ?? node.exprName ?? node.superClass ?? (node.computed ? node.key : undefined);
  if (node.type === 'TSInterfaceHeritage') named = node.expression;
  while (named?.left ?? named?.object) named = named.left ?? named.object;
  if (named?.name) yield find(file, named.name);
  if (node.type === 'TSImportType') yield imported(file, node.source.value, node.qualifier?.name ?? '*');
  for (const child of Object.values(node)) yield* references(file, child);
}

const isSchema = ({ file, text }: Declaration) =>
  basename(dirname(file)) === 'schemas' && text!.startsWith('const ');

const inOrder = (list: Declaration[]) =>
  list.toSorted((one, other) => one.name.localeCompare(other.name, 'en'));

/** Every export of the built package by entry point, then every type that they refer to, each in alphabetical order. */
export function publicDeclarations() {
  const inRoot = (path: string) => resolve(import.meta.dirname, '../..', path);
  const { exports } = JSON.parse(readFileSync(inRoot('package.json'), 'utf8'));
  const reached = new Map<string, Declaration>();
  const unseen = (found: Declaration | undefined): found is Declaration => {
    if (found === undefined || reached.has(`${found.file} ${found.name}`)) return false;
    return Boolean(reached.set(`${found.file} ${found.name}`, found));
  };

  const entryPoints = Object.entries<any>(exports)
    .filter(([, { types }]) => types)
    .map(([path, { types }]) => {
      const file = inRoot(types);
      const exported = [...new Set(exportedNames(file))].map((name) => find(file, name)!);
      exported.forEach(unseen);
      return { specifier: `parley-bpmn${path.slice(1)}`, file, exported: inOrder(exported) };
    });
  const exportCount = reached.size;
  for (const found of reached.values()) {
    if (found.nodes && !isSchema(found)) [...references(found.file, found.nodes)].forEach(unseen);
  }
  const others = inOrder([...reached.values()].slice(exportCount));
  const own = others.filter(({ text }) => text !== undefined);
  return {
    paths: Object.keys(exports),
    entryPoints,
    referredTo: own.filter((found) => !isSchema(found)),
    schemas: own.filter(isSchema),
    foreign: others.filter(({ text }) => text === undefined),
  };
}

export function describeDeclarations() {
  const { paths, entryPoints, referredTo, schemas, foreign } = publicDeclarations();
  const sections = entryPoints.flatMap(({ specifier, file, exported }) => {
    const augmented = read(file).body.filter(({ type }) => type === 'TSModuleDeclaration');
    return [
      `## ${specifier}`,
      ...exported.map(({ text }) => text),
      ...augmented.map((node) => textOf(file, node)),
    ];
  });
  const parts = [
    ...sections,
    '## Referred to, and not exported: the shapes are kept, and the names may change',
    ...referredTo.map(({ text }) => text),
    '## Schemas that types are made from: see schemas/*.json',
    schemas
      .map(({ name }) => name)
      .sort()
      .join('\n'),
    '## From other packages',
    foreign
      .map(({ name, file }) => `${file}: ${name}`)
      .sort()
      .join('\n'),
  ];
  return {
    paths,
    text: `${parts.join('\n\n')}\n`,
    packages: [...new Set<string>(foreign.map(({ file }) => file))].sort(),
  };
}
