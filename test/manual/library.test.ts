import { test } from 'vitest';
import { commentOn, publicDeclarations, textOf, type Declaration } from '../package/declarations.ts';
import { code, expectPage, table } from './page.ts';

const oneLine = (text: string) =>
  text
    .replaceAll('readonly ', '')
    .replace(/\s+/g, ' ')
    .replace(/;( }|$)/g, '$1');

/** The object types that a declaration is made of, and the names of the types that it adds them to. */
function partsOf(node: any): { members: any[]; bases: any[] } {
  if (node.body?.body)
    return { members: node.body.body, bases: node.extends ?? [node.superClass ?? []].flat() };
  const type = node.typeAnnotation;
  const all: any[] = type?.type === 'TSIntersectionType' ? type.types : type ? [type] : [];
  return {
    members: all.flatMap((each) => each.members ?? []),
    bases: all.filter((each) => !each.members),
  };
}

function sectionOf({ name, file, nodes }: Declaration) {
  const parts = (nodes as any[]).flatMap((node) => {
    const { members, bases } = partsOf(node);
    const comment = commentOn(file, node);
    const text = (each: any) => oneLine(textOf(file, each));
    const cases: any[] = node.typeAnnotation?.type === 'TSUnionType' ? node.typeAnnotation.types : [];
    if (cases.some((each) => each.members))
      return [
        comment,
        table(
          ['one of', 'meaning'],
          cases.map((each) => [code(text(each)), commentOn(file, each)]),
        ),
      ];
    if (members.length === 0) return [comment, code(text(node))];
    const rows = members
      .filter(({ key }) => key?.type !== 'PrivateIdentifier')
      .map((member) => [code(text(member)), commentOn(file, member)]);
    const inherited = bases.map((base) => code(text(base))).join(' and ');
    return [comment, inherited && `It has all of ${inherited}, and:`, table(['member', 'meaning'], rows)];
  });
  return [`### ${name}`, ...parts];
}

test('the page on the library', async () => {
  const { entryPoints, referredTo } = publicDeclarations();
  const exported = entryPoints.flatMap((each) => each.exported);
  const firstTimes = (list: Declaration[]) =>
    list.filter(
      (each) => exported.find(({ name, file }) => name === each.name && file === each.file) === each,
    );
  const index = (list: Declaration[]) =>
    list.map(({ name }) => `[${code(name)}](#${name.toLowerCase()})`).join(', ');
  const isValue = ({ text }: Declaration) => /^(function|const|class) /.test(text!);

  await expectPage('library', 'the comments on what the package exports', [
    '# The library',
    'Begin with [`createParley`](#createparley), its [options](#parleyoptions) and the [`Parley`](#parley) that it gives. A [`Run`](#run) has [open requests](#openrequest), and a handler is given a [`Context`](#context). The package is ESM, with types.',
    ...entryPoints.flatMap(({ specifier, exported: own }) => [
      `## From ${code(specifier)}`,
      `Functions and values: ${index(own.filter(isValue))}.`,
      ...[own.filter(isValue), own.filter((each) => !isValue(each))]
        .flatMap(firstTimes)
        .flatMap((each) => sectionOf(each)),
    ]),
    '## Types that are not exported',
    'Their shapes are kept from release to release, but their names may change.',
    ...referredTo.flatMap((each) => sectionOf(each)),
  ]);
});
