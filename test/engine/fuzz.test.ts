import { ParleyError } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { formatJournal, parseJournal } from '../../engine/journal/journal-file.ts';
import { todaysRules } from '../../engine/journal/formats.ts';
import { readDiagram } from '../../engine/model/read-diagram.ts';
import { scanXml } from '../../engine/model/xml-scan.ts';
import { parseMoves } from '../../engine/tools/moves/moves-file.ts';
import { parseJson } from '../../engine/values/read-file.ts';
import { randomDiagram } from '../semantics/random-diagram.ts';
import { dice } from '../semantics/random-net.ts';
import { flows, nodes, parleyOn } from '../support/diagram.ts';
import { P } from './drawing.ts';

const seeds = Number(process.env.PARLEY_FUZZ_SEEDS ?? 400);

const oddments = [
  ...'<>/"\'=:&#\\{}[],\n\r é\u0000\ud800'.split(''),
  ...'<!-- --> <![CDATA[ ]]> <? &#x110000; &#0; &x; "" null {} [] -1 1e999'.split(' '),
  ...'__proto__ constructor documentation extensionElements BPMNDiagram default lane'.split(' '),
];

/** Drops, swaps or replaces a few words, quoted values or tags. */
function damaged(text: string, roll: (bound: number) => number) {
  const pieces = text.split([/(\w+)/, /("[^"]*")/, /(<[^<>]*>|\w+="[^"]*")/][roll(3)]!);
  const any = () => 1 + 2 * roll(pieces.length >> 1);
  for (let count = roll(3); count >= 0; count--)
    pieces[any()] = ['', pieces[any()]!, pieces[any()]!, oddments[roll(oddments.length)]!][roll(4)]!;
  return pieces.join('');
}

/** Both outcomes have to occur, or the damage is too light or too heavy to show anything. */
async function fuzz(sample: (seed: number) => string, read: (text: string) => unknown) {
  const outcomes = new Set<string>();
  for (let seed = 1; seed <= seeds; seed++) {
    const text = damaged(sample(seed), dice(seed));
    try {
      await read(text);
      outcomes.add('read');
    } catch (error) {
      if (!(error instanceof ParleyError)) throw new Error(`seed ${seed}:\n${text}`, { cause: error });
      outcomes.add('refused');
    }
  }
  expect(outcomes.size).toBe(2);
}

test('a damaged diagram is read line for line, or refused', async () => {
  await fuzz(
    (seed) => randomDiagram(dice(seed)),
    (text) => {
      expect(scanXml(text, 'a.bpmn').xml.split('\n')).toHaveLength(text.split(/\r\n?|\n/).length);
      return readDiagram(text, 'a.bpmn', todaysRules);
    },
  );
});

test('damaged JSON and moves are read, or refused', async () => {
  const moves = JSON.stringify([
    { start: 'P', input: { list: [1, 'two'] }, open: ['a'] },
    { complete: 'a', choice: 'yes', by: { kind: 'person', id: 'reviewer' }, status: 'waiting' },
    { request: 'b:1', error: { code: 'E' }, refused: 'TOO_LATE' },
    { message: 'm', payload: {} },
    { advanceMs: 5, tick: false },
  ]);
  await fuzz(
    () => moves,
    (text) => parseMoves(parseJson(text, 'moves.json'), 'moves.json'),
  );
});

test.each([
  ['{\n  "city": "Oslo",\n  "total": NaN,\n  "tags": ["a", "b"]\n}', 3],
  ['{\n  "city": "Oslo",\n  "tags": ["a", "b"],\n  "total": None\n}', 4],
  ['\n// exported today\n{ "city": "Oslo", "tags": ["a", "b"] }', 2],
  ['[\n1,\n]', 3],
])('a fault in JSON has its line: %j', (text, line) => {
  expect(() => parseJson(text, 'in.json')).toThrow(`in.json:${line}: expected JSON`);
});

test('a damaged journal is read, or refused', async () => {
  const parley = await parleyOn(P(nodes('task', 'a'), nodes('endEvent', 'e'), flows('s>a>e')));
  const { id } = await parley.complete((await parley.start('P')).id, 'a', { output: { n: 1 } });
  const journal = formatJournal(await parley.journal(id));
  await fuzz(
    () => journal,
    (text) => parseJournal(text, 'run.jsonl'),
  );
});
