import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { parseSync } from 'rolldown/utils';

/** `text` is missing for a name that comes from another package, which is then `file`. */
interface Declaration {
  readonly name: string;
  readonly file: string;
  readonly text?: string;
  readonly nodes?: readonly unknown[];
}

const files = new Map<string, { text: string; body: any[] }>();

/** A declaration file, with its comments blanked out. */
function read(file: string) {
  if (!files.has(file)) {
    let text = readFileSync(file, 'utf8');
    const { program, comments } = parseSync(file, text);
    for (const { start, end } of comments)
      text = text.slice(0, start) + ' '.repeat(end - start) + text.slice(end);
    files.set(file, { text, body: program.body });
  }
  return files.get(file)!;
}

const textOf = (file: string, { start, end }: any) =>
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
function find(file: string, name: string): Declaration | undefined {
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

/** Every export of these entry points, then every type that they refer to, each in alphabetical order. */
export function describeDeclarations(entryPoints: Record<string, string>) {
  const reached = new Map<string, Declaration>();
  const unseen = (found: Declaration | undefined): found is Declaration => {
    if (found === undefined || reached.has(`${found.file} ${found.name}`)) return false;
    return Boolean(reached.set(`${found.file} ${found.name}`, found));
  };
  const inOrder = (list: Declaration[]) =>
    list.toSorted((one, other) => one.name.localeCompare(other.name, 'en')).map(({ text }) => text);

  const sections = Object.entries(entryPoints).flatMap(([specifier, file]) => {
    const exported = [...new Set(exportedNames(file))].map((name) => find(file, name)!);
    exported.forEach(unseen);
    const augmented = read(file).body.filter(({ type }) => type === 'TSModuleDeclaration');
    return [`## ${specifier}`, ...inOrder(exported), ...augmented.map((node) => textOf(file, node))];
  });
  const exportCount = reached.size;
  for (const found of reached.values()) {
    if (found.nodes && !isSchema(found)) [...references(found.file, found.nodes)].forEach(unseen);
  }
  const others = [...reached.values()].slice(exportCount);
  const foreign = others.filter(({ text }) => text === undefined);
  const own = others.filter(({ text }) => text !== undefined);
  const parts = [
    ...sections,
    '## Referred to, and not exported: the shapes are kept, and the names may change',
    ...inOrder(own.filter((found) => !isSchema(found))),
    '## Schemas that types are made from: see schemas/*.json',
    own
      .filter(isSchema)
      .map(({ name }) => name)
      .sort()
      .join('\n'),
    '## From other packages',
    foreign
      .map(({ name, file }) => `${file}: ${name}`)
      .sort()
      .join('\n'),
  ];
  return { text: `${parts.join('\n\n')}\n`, packages: [...new Set(foreign.map(({ file }) => file))].sort() };
}
