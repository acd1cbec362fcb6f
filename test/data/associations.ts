import { expect } from 'vitest';
import { flows } from '../support/diagram.ts';
import { drawn, node, yesIf } from './drawing.ts';
import type { Scenario } from './driver.ts';

const formal = (tag: string, text: string) => `<${tag} xsi:type="tFormalExpression">${text}</${tag}>`;
export const assign = (from: string, to: string) =>
  `<assignment>${formal('from', from)}${formal('to', to)}</assignment>`;
export const link = (kind: 'Input' | 'Output', source: string, target: string, inner = '') =>
  `<data${kind}Association>${source && `<sourceRef>${source}</sourceRef>`}<targetRef>${target}</targetRef>${inner}</data${kind}Association>`;

/** The ids are the names with `_` before them. */
export function specification(inputs: string[], outputs: string[]) {
  const list = (tag: string, names: string[]) =>
    names.map((name) => `<${tag} id="_${name}" name="${name}"/>`).join('');
  return `<ioSpecification>${list('dataInput', inputs)}${list('dataOutput', outputs)}</ioSpecification>`;
}

const objects = `<dataObject id="O"/><dataObjectReference id="Order" name="order" dataObjectRef="O"/>
  <dataObjectReference id="Paid" name="order [paid]" dataObjectRef="O"/><dataObject id="Invoice" name="invoice"/>
  <dataStoreReference id="Db" name="db"/>`;

export const associations: Record<string, Scenario> = {
  'associations copy, transform and assign': {
    xml: drawn([
      objects,
      node(
        'task A',
        specification(['purchase', 'gross', 'label', 'to', 'absent', 'quoted', 'net', 'same'], ['bill']),
        link('Input', 'Paid', '_purchase'),
        link('Input', 'Order', '_gross', formal('transformation', 'order.net * 2')),
        link('Input', '', '_label', assign('ci-health', '_label')),
        link('Input', '', '_quoted', assign('"a b"', 'quoted')),
        link('Input', '', '_to', assign('=order.city', 'to.city') + assign('${order.net}', '_to.net')),
        link('Input', '', '_net', assign('order.net + 1', '_net')),
        link('Input', 'Order', '_same', assign('Order', '_same')),
        link('Input', 'Invoice', '_absent'),
        link('Output', '_bill', 'Invoice'),
      ),
      flows('S>A'),
      yesIf('A', 'invoice = 12'),
    ]),
    input: { order: { net: 5, city: 'Oslo' } },
    async play(d) {
      const order = { net: 5, city: 'Oslo' };
      expect(d.run.open[0]!.inputs).toEqual({
        purchase: order,
        same: order,
        net: 6,
        gross: 10,
        label: 'ci-health',
        quoted: 'a b',
        to: { city: 'Oslo', net: 5 },
      });
      await d.complete('A', { bill: 12, label: 'done' });
      expect([d.run.end, d.run.output]).toEqual(['Yes', { order, bill: 12, invoice: 12, label: 'done' }]);
    },
  },
  'arrows that only illustrate change no data': {
    xml: drawn([
      objects,
      node(
        'task A',
        '<property id="Pa" name="__targetRef_placeholder"/>',
        link('Input', 'Order', 'Pa'),
        link('Output', '', 'Order'),
      ),
      node(
        'task B',
        '<property id="Pb" name="__targetRef_placeholder"/>',
        link('Input', 'Db', 'Pb'),
        link('Output', '', 'Db'),
      ),
      flows('S>A>B'),
    ]),
    input: { order: 1 },
    async play(d) {
      expect(d.run.open[0]!.inputs).toEqual({ order: 1 });
      expect((await d.complete('A', { order: 2 })).open[0]).not.toHaveProperty('inputs');
      expect((await d.complete('B')).output).toEqual({ order: 2 });
    },
  },
  'a data output that this pass did not give is not copied from older data': {
    xml: drawn([
      objects,
      node('task A', specification([], ['bill']), link('Output', '_bill', 'Invoice')),
      flows('S>A'),
    ]),
    input: { bill: 1 },
    async play(d) {
      expect((await d.complete('A', {})).output).toEqual({ bill: 1 });
    },
  },
  "a loop's collections are found through its associations": {
    xml: drawn([
      objects,
      node(
        'task A',
        specification(['all', 'line'], ['bills', 'bill']),
        link('Input', 'Order', '_all', formal('transformation', 'order.lines')),
        link('Input', 'Each', '_line'),
        link('Output', '_bills', 'Invoice'),
        link('Output', '_bill', 'One'),
        `<multiInstanceLoopCharacteristics><loopDataInputRef>_all</loopDataInputRef><loopDataOutputRef>_bills</loopDataOutputRef>
          <inputDataItem id="Each" name="each"/><outputDataItem id="One" name="one"/></multiInstanceLoopCharacteristics>`,
      ),
      flows('S>A'),
    ]),
    input: { order: { lines: ['x', 'y'] } },
    async play(d) {
      expect(d.run.open.map(({ inputs }) => inputs)).toEqual([{ line: 'x' }, { line: 'y' }]);
      await d.complete('A:2', { bill: 2 });
      expect((await d.complete('A:1', { bill: 1 })).output).toMatchObject({ invoice: [1, 2] });
      expect(d.run.output).not.toHaveProperty('bill');
    },
  },
};
