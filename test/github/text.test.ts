import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setUp } from './setup.ts';

/** As CommonMark finds code spans: from a run of backticks to the next of the same length. */
const codeSpan = /(?<!`)(`+)(?!`)(.*?[^`])\1(?!`)/g;

const markup = [
  '@org/team #12 GH-12 a/b#1 deadbeef www. www.example.org https://example.org a@b.org :+1:',
  '<!-- <img> &#64;x [a](b) ** _a_ ~~ $x$ | ` ``` \\ --- === > - 1.',
].flatMap((line) => line.split(' '));
const pieces = fc.constantFrom(...markup, ' ', '  ', '\n', '\n\n', '\n    ', 'word');

test("nothing of a question's data is markup, and all of it is shown", async () => {
  const texts = fc.sample(fc.array(pieces, { minLength: 150, maxLength: 200 }), { seed: 18, numRuns: 10 });
  const { hub, ask, round } = await setUp();
  for (const [at, parts] of texts.entries())
    await ask({ verbatim: `BEGIN\n${parts.join('')}\nEND`, question: `Case ${at}?` });
  await round();
  for (const [at, parts] of texts.entries()) {
    const shown = /BEGIN\n([^]*)\nEND/.exec((await hub.shows(`Case ${at}?`)).body)![1]!;
    const outsideCode = shown.replace(codeSpan, 'code').replaceAll('&nbsp;', '');
    expect(outsideCode).not.toMatch(/[@#<>&[\]*_~$|`=/]|GH-|www\.|deadbeef|:\S+:|^[-+]|^\d+\. /m);
    const read = shown.replace(/(?<!`)(`+)(?!`)(.*?[^`])\1(?!`)|\\(.)|&nbsp;/g, (_, fence, code, escaped) =>
      fence ? code.replace(/^ (.*) $/, '$1') : (escaped ?? ' '),
    );
    expect(read).toBe(parts.join('').replace(/ +$/gm, ''));
  }
});

test('characters that would hide text or turn it round are spelt out', async () => {
  const { hub, ask, round } = await setUp();
  await ask({ verbatim: 'rm \u202etxt.exe\rls' });
  await round();
  expect(hub.own()[0]!.body).toContain('rm `\\u202etxt.exe\\u000dls`');
});

test('a question that is too long loses its middle and says so, open and closed', async () => {
  const { hub, ask, round, recordOf } = await setUp();
  const run = await ask({ verbatim: '@a 😀 '.repeat(20_000) });
  await round();
  hub.add('ana-gh', 'now');
  await round();
  expect(await recordOf(run)).toMatchObject({ answer: 'now' });
  expect(hub.own()[0]!.body).toMatch(
    /Answered by[^]*characters are left out[^]*When should I run the migration/,
  );
  expect(hub.own()[0]!.body).not.toMatch(/\p{Cs}/u);
});

test("no code span has a longer fence than the 80 backticks that GitHub's renderer takes", async () => {
  const { hub, ask, round } = await setUp();
  await ask({ verbatim: `@org/team${'`'.repeat(80)}[a](b)` });
  await round();
  expect(hub.own()[0]!.body).toContain(`\`@org/team${'\\u0060'.repeat(80)}[a](b)\``);
});
