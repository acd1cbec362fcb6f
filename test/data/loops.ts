import { expect } from 'vitest';
import { flows, nodes } from '../support/diagram.ts';
import { drawn, forEach, io, node, script, yesIf } from './drawing.ts';
import type { Scenario } from './driver.ts';

const prices = { inputCollection: '=prices', inputElement: 'price' };
const input = { prices: [60, 80] };

export const loops: Record<string, Scenario> = {
  'an output collection is in the order of the items, and its variable is local': {
    xml: drawn([
      node('task A', forEach({ ...prices, outputCollection: 'prices', outputElement: '=reduced' })),
      flows('S>A'),
      yesIf('A', 'sum(prices) < 100'),
    ]),
    input,
    async play(d) {
      await d.complete('A:2', { reduced: 40, note: 'shared' });
      await d.complete('A:1', { reduced: 30 });
      expect(d.run.end).toBe('Yes');
      expect(d.run.output).toEqual({
        prices: [30, 40],
        note: 'shared',
        A: [{ reduced: 30 }, { reduced: 40, note: 'shared' }],
      });
    },
  },
  'an instance that gives nothing adds null, and no items give an empty collection': {
    xml: drawn([
      node('task A', forEach({ ...prices, outputCollection: 'a', outputElement: '=x' })),
      node('task B', forEach({ inputCollection: '=[]', outputCollection: 'b', outputElement: '=x' })),
      flows('S>A>B'),
    ]),
    input: { ...input, x: 'outer' },
    looks: ['A'],
    play({ run, seen }) {
      expect(seen).toMatchObject([
        { price: 60, loopCounter: 1, x: null },
        { price: 80, loopCounter: 2 },
      ]);
      expect(run.output).toMatchObject({ a: [null, null], b: [], x: 'outer' });
    },
  },
  'each instance is mapped, and may add to a shared value': {
    xml: drawn([
      node(
        'task A',
        io({ item: '=price + loopCounter' }, { line: '=item + fee', total: '=total + fee' }),
        forEach({ ...prices, outputCollection: 'lines', outputElement: '={ line: line, of: price }' }),
      ),
      flows('S>A'),
    ]),
    input: { ...input, total: 0 },
    async play(d) {
      expect(d.run.open.map(({ inputs }) => inputs)).toEqual([{ item: 61 }, { item: 82 }]);
      await expect(d.complete('A:1', 5)).rejects.toMatchObject({ code: 'INVALID_OUTPUT' });
      await d.complete('A:1', { fee: 1 });
      await d.complete('A:2', { fee: 2 });
      expect(d.run.output).toMatchObject({
        total: 3,
        lines: [
          { line: 62, of: 60 },
          { line: 84, of: 80 },
        ],
      });
      expect(d.run.output).not.toHaveProperty('fee');
    },
  },
  'parallel instances of a sub-process each read what they wrote': {
    xml: drawn([
      node(
        'subProcess Sub',
        forEach({ ...prices, outputCollection: 'sums', outputElement: '=sum' }),
        nodes('task', 'Quote Wait'),
        script('Add', 'sum', '=price + fee'),
        flows('Quote>Wait>Add'),
      ),
      flows('S>Sub'),
    ]),
    input,
    async play(d) {
      await d.complete('Quote:1', { fee: 1 });
      await d.complete('Quote:2', { fee: 2 });
      await d.complete('Wait:1');
      await d.complete('Wait:2');
      expect(d.run.output).toEqual({
        ...input,
        fee: 2,
        sums: [61, 82],
        Sub: [
          { fee: 1, sum: 61 },
          { fee: 2, sum: 82 },
        ],
      });
    },
  },
  'parallel instances of a sub-process add to one total, and keep the rest apart': {
    xml: drawn([
      node(
        'subProcess Sub',
        forEach({ ...prices, outputCollection: 'fees', outputElement: '=fee + 0' }),
        script('Add', 'total', '=total + price'),
        node('task Quote', io({}, { fee: '=fee * 2', total: '=total + fee' })),
        nodes('task', 'Wait'),
        script('Count', 'total', '=total + 1'),
        flows('Add>Quote>Wait>Count'),
      ),
      flows('S>Sub'),
    ]),
    input: { ...input, total: 0 },
    async play(d) {
      await d.complete('Quote:1', { fee: 1 });
      await d.complete('Quote:2', { fee: 2 });
      await d.complete('Wait:1');
      await d.complete('Wait:2');
      expect(d.run.output).toMatchObject({ total: 60 + 80 + 2 + 4 + 1 + 1, fees: [2, 4] });
    },
  },
  "a loop hides neither the data's index nor an outer loop's item": {
    xml: drawn([
      node(
        'subProcess Sub',
        forEach({
          inputCollection: '=["a"]',
          inputElement: 'item',
          outputCollection: 'all',
          outputElement: '=rows',
        }),
        nodes('task', 'Wait'),
        script(
          'Row',
          'row',
          '=[item, index, price]',
          forEach({ ...prices, outputCollection: 'rows', outputElement: '=row' }),
        ),
        flows('Wait>Row'),
      ),
      flows('S>Sub'),
    ]),
    input: { prices: [60], index: 'DAX' },
    async play(d) {
      expect((await d.complete('Wait')).output).toMatchObject({ all: [[['a', 'DAX', 60]]] });
    },
  },
  'loops nest': {
    xml: drawn([
      node(
        'subProcess Rows',
        forEach({
          inputCollection: '=[1, 2]',
          inputElement: 'row',
          outputCollection: 'table',
          outputElement: '=cells',
        }),
        script(
          'Cell',
          'cell',
          '=row * price',
          forEach({ ...prices, outputCollection: 'cells', outputElement: '=cell' }),
        ),
      ),
      flows('S>Rows'),
    ]),
    input,
    play({ run }) {
      expect(run.output).toMatchObject({
        table: [
          [60, 80],
          [120, 160],
        ],
      });
      expect(run.output).not.toHaveProperty('cells');
    },
  },
  'a completion condition sees the collection so far': {
    xml: drawn([
      script(
        'A',
        'x',
        '=price',
        forEach(
          { ...prices, outputCollection: 'got', outputElement: '=x' },
          { sequential: true, until: '=got[1] = 60' },
        ),
      ),
      flows('S>A'),
    ]),
    input,
    play: ({ run }) => expect(run.output).toMatchObject({ got: [60, null] }),
  },
  'an interrupted loop writes no collection': {
    xml: drawn([
      node('task A', forEach({ ...prices, outputCollection: 'got', outputElement: '=x' })),
      node('boundaryEvent B attachedToRef="A"', '<errorEventDefinition/>'),
      flows('S>A'),
    ]),
    input,
    async play(d) {
      await d.complete('A:1', { x: 1 });
      expect(Object.keys((await d.fail('A:2', 'E')).output!)).toEqual(['prices', 'B']);
    },
  },
  'an output element that fails keeps the result': {
    xml: drawn([
      node('task A', forEach({ ...prices, outputCollection: 'got', outputElement: '=x + 1' })),
      flows('S>A'),
    ]),
    input,
    async play(d) {
      await d.complete('A:2', 7);
      expect((await d.complete('A:1', { x: 'one' })).error!.message).toContain(
        'A: its output element: expected "x + 1"',
      );
      expect((await d.complete('A~collect:2', { item: 2 })).output).toMatchObject({
        got: [2, 7],
        A: [{ x: 'one' }, 7],
      });
    },
  },
  "a loop with none of Camunda's data settings only collects": {
    xml: drawn([node('task A', forEach({ inputCollection: '=[1]' })), flows('S>A')]),
    async play(d) {
      expect((await d.complete('A', { x: 1 })).output).toEqual({ A: [{ x: 1 }] });
    },
  },
  'unless the file is for Camunda 8': {
    xml: drawn([node('task A', forEach({ inputCollection: '=[1]' })), flows('S>A')]).replace(
      'id="defs"',
      'id="defs" xmlns:modeler="http://camunda.org/schema/modeler/1.0" modeler:executionPlatform="Camunda Cloud"',
    ),
    async play(d) {
      expect((await d.complete('A', { x: 1 })).output).toEqual({ x: 1, A: [{ x: 1 }] });
    },
  },
};
