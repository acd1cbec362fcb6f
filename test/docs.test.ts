import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '..');
const read = (file: string) => readFileSync(join(root, file), 'utf8');
const pages = [
  'README.md',
  ...['docs', 'docs/guides', 'docs/reference'].flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `${folder}/${name}`),
  ),
];
const shipped: string[] = [...JSON.parse(read('package.json')).files, 'README.md', 'LICENSE'];
const isShipped = (path: string) =>
  shipped.some((entry) => new RegExp(`^${entry.replace('*', '[^/]*')}(/|$)`).test(path));
const unindented = (text: string) => text.replace(/^[ \t]+/gm, '').trim();
const anchorsIn = (page: string) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('%s quotes examples that the tests run, and its links lead somewhere', (page) => {
  const text = read(page);
  for (const [, file, language, code] of text.matchAll(
    /(?:<!-- from: (\S+) -->\s*)?^```(\w*)\n(.*?)^```/gms,
  )) {
    if (file) expect(unindented(read(file)), `${page} quotes ${file}`).toContain(unindented(code!));
    else
      expect(language, `${page}: code has to come from a tested example:\n${code}`).not.toMatch(/^(ts|js)$/);
  }
  for (const [, path, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
    const target = path ? join(dirname(page), path) : page;
    expect(existsSync(join(root, target)), `${page} links to ${path}`).toBe(true);
    expect(isShipped(target), `${page} links to ${path}, which the package lacks`).toBe(true);
    if (anchor) expect(anchorsIn(target), `${page} links to ${path}#${anchor}`).toContain(anchor);
  }
});

test('the README lists every page', () => {
  for (const page of pages.slice(1)) expect(read('README.md')).toContain(`(${page})`);
});

test('every file and folder that the architecture page names is there', () => {
  const paths = ['engine', 'handlers'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map(
      (path) => `/${String(path).replaceAll('\\', '/')}`,
    ),
  );
  const named = [...read('docs/architecture.md').matchAll(/`([\w./-]+(?:\.ts|\.mjs|\/))`/g)].map(
    ([, path]) => path!,
  );
  const isThere = (path: string) =>
    path.startsWith('/')
      ? existsSync(join(root, path))
      : paths.some((each) => each.endsWith(`/${path.replace(/\/$/, '')}`));
  expect(named.length).toBeGreaterThan(80);
  expect(named.filter((path) => !path.includes('NAME') && !isThere(path))).toEqual([]);
});
