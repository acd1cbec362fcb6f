import { expect } from 'vitest';
import { flow, flows, nodes } from '../support/diagram.ts';
import { drawn, extensions, forEach, io, message, node } from './drawing.ts';
import type { Driver, Scenario } from './driver.ts';

const claims = (start = '', mapping = '') =>
  drawn([
    nodes('task', 'Open'),
    flows('S>Open'),
    node(
      'subProcess Claim triggeredByEvent="true"',
      mapping,
      node('startEvent C isInterrupting="false"', start, message),
      nodes('task', 'Approve Refund'),
      flows('C>Approve>Refund'),
    ),
  ]);

const onClaim = (interrupts: boolean, mapping = '') =>
  node(`boundaryEvent C attachedToRef="Open" cancelActivity="${interrupts}"`, mapping, message);

async function twoClaims(d: Driver) {
  for (const amount of [10, 900]) await d.send({ amount });
  for (const id of ['Approve:1', 'Approve:2']) await d.complete(id);
}

const seenAs = ({ seen }: Driver, name: string) => seen.map((data) => data[name]);

const compensated = (id: string, handler: string) =>
  `<boundaryEvent id="B${id}" attachedToRef="${id}"><compensateEventDefinition/></boundaryEvent>
  <task id="${handler}" isForCompensation="true"/><association id="X${id}" sourceRef="B${id}" targetRef="${handler}"/>`;
const undo = node('endEvent Undo', '<compensateEventDefinition/>');

const rule = (when: string, way: string) =>
  `<rule><inputEntry><text>${when}</text></inputEntry><outputEntry><text>"${way}"</text></outputEntry></rule>`;
const table = {
  'x.dmn': `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="d" name="d" namespace="urn:test"><decision id="X" name="X"><decisionTable>
    <input><inputExpression><text>green</text></inputExpression></input><output name="way"/>${rule('true', 'Admit')}${rule('false', 'Held')}
  </decisionTable></decision></definitions>`,
};
const train = [
  nodes('task', 'Take Admit'),
  node('exclusiveGateway G', extensions('<h:decision ref="x.dmn#X"/>')),
  nodes('endEvent', 'Held'),
  flows('Take>G>Admit>Take', 'G>Held'),
];

export const activations: Record<string, Scenario> = {
  'each activation of an event sub-process keeps its payload, which also joins the data': {
    xml: claims(),
    looks: ['Refund'],
    async play(d) {
      await twoClaims(d);
      expect(seenAs(d, 'amount')).toEqual([10, 900]);
      expect((await d.complete('Open')).output).toEqual({ amount: 900 });
    },
  },
  'or what its start event maps': {
    xml: claims(io({}, { cents: '=amount * 100' }), io({}, { paid: '=append(paid, cents)' })),
    input: { paid: [] },
    looks: ['Refund'],
    async play(d) {
      await twoClaims(d);
      expect((await d.complete('Open')).output).toEqual({ cents: 90_000, paid: [1000, 90_000] });
    },
  },
  "an event sub-process's inputs read the payload, and keep it local": {
    xml: claims('', io({ amount: '=amount', tax: '=amount / 10' })),
    looks: ['Refund'],
    async play(d) {
      await twoClaims(d);
      expect(d.seen).toEqual([
        { amount: 10, tax: 1 },
        { amount: 900, tax: 90 },
      ]);
      expect((await d.complete('Open')).output).toEqual({});
    },
  },
  "each activation of a boundary event keeps its payload, through a join and a step's change to it": {
    xml: drawn([
      nodes('task', 'Open Approve Book Refund'),
      onClaim(false, io({}, { sum: '=amount' })),
      nodes('parallelGateway', 'Join'),
      flows('S>Open', 'C>Approve>Join>Refund', 'C>Book>Join'),
    ]),
    looks: ['Refund'],
    async play(d) {
      for (const amount of [10, 900]) await d.send({ amount });
      await d.complete('Approve:1', { sum: 9 });
      for (const id of ['Book:2', 'Book:1', 'Approve:2']) await d.complete(id);
      expect(seenAs(d, 'sum')).toEqual([9, 900]);
    },
  },
  'two errors at one boundary event each keep their data': {
    xml: drawn([
      nodes('task', 'A Approve Refund'),
      node('boundaryEvent B attachedToRef="A"', '<errorEventDefinition/>'),
      nodes('exclusiveGateway', 'Twin'),
      flows('S>A', 'S>Twin>A', 'B>Approve>Refund'),
    ]),
    looks: ['Refund'],
    async play(d) {
      for (const n of [1, 2]) await d.fail(`A:${n}`, 'E', { n });
      for (const n of [1, 2]) await d.complete(`Approve:${n}`);
      expect(seenAs(d, 'B')).toMatchObject([{ data: { n: 1 } }, { data: { n: 2 } }]);
    },
  },
  'an interrupting path that returns to the main flow sees the latest data again': {
    xml: drawn([
      nodes('task', 'Open Beside Look'),
      onClaim(true),
      flows('S>Open>Look', 'S>Beside', 'C>Open'),
    ]),
    looks: ['Look'],
    async play(d) {
      await d.send({ amount: 1 });
      await d.complete('Beside', { amount: 2 });
      await d.complete('Open');
      expect(seenAs(d, 'amount')).toEqual([2]);
    },
  },
  'each pass is compensated with its own data, and sees what came later': {
    xml: drawn([
      nodes('task', 'Pick Hold'),
      compensated('Hold', 'Release'),
      undo,
      '<exclusiveGateway id="G" default="G_Pick"/>',
      flows('S>Pick>Hold>G>Pick'),
      flow('G', 'Undo', { when: 'why != null' }),
    ]),
    looks: ['Release'],
    async play(d) {
      await d.complete('Pick', { seat: 'a' });
      await d.complete('Hold', { ticket: 1 });
      await d.complete('Pick', { seat: 'b' });
      await d.complete('Hold', { ticket: 2, why: 'full' });
      expect(d.seen).toEqual([
        { seat: 'b', ticket: 2, why: 'full' },
        { seat: 'a', ticket: 1, why: 'full' },
      ]);
    },
  },
  'a compensation handler sees what those before it wrote, unless its own activity wrote that': {
    xml: drawn([
      nodes('task', 'Flight Hotel'),
      compensated('Flight', 'Look'),
      compensated('Hotel', 'Cancel'),
      undo,
      flows('S>Flight>Hotel>Undo'),
    ]),
    input: { refunds: 0 },
    looks: ['Look'],
    async play(d) {
      for (const id of ['Flight', 'Hotel']) await d.complete(id, { booked: true });
      await d.complete('Cancel', { booked: false, refunds: 1 });
      expect(d.seen).toEqual([{ booked: true, refunds: 1 }]);
      expect(d.run.output).toEqual({ booked: false, refunds: 1 });
    },
  },
  'a table asks again for a fact that the latest pass did not give': {
    xml: drawn([...train, flows('S>Take')]),
    files: table,
    async play(d) {
      await d.complete('Take', { green: true });
      await d.complete('Admit');
      expect((await d.complete('Take', {})).open).toMatchObject([{ element: 'G', facts: ['green'] }]);
      await d.complete('G', { green: true });
      await d.complete('Admit');
      expect((await d.complete('Take')).open).toMatchObject([{ element: 'G' }]);
      await d.complete('G', { green: true });
      await d.complete('Admit', { green: false });
      expect((await d.complete('Take')).end).toBe('Held');
    },
  },
  'and after a pass that was cut short, but not for a fact of the input': {
    xml: drawn([
      ...train,
      node('boundaryEvent B attachedToRef="Take"', '<errorEventDefinition/>'),
      flows('S>Take', 'B>G'),
    ]),
    files: table,
    input: { green: true },
    async play(d) {
      for (const output of [{}, { green: true }]) {
        await d.complete('Take', output);
        await d.complete('Admit');
      }
      await d.fail('Take', 'E');
      expect(d.at).toEqual(['G']);
    },
  },
  'and for one that came with an earlier choice': {
    xml: drawn(
      [...train, nodes('exclusiveGateway', 'Ask'), flows('S>Ask>G', 'Ask>Held')].map((part) =>
        part.replace('targetRef="Take"', 'targetRef="Ask"'),
      ),
    ),
    files: table,
    async play(d) {
      await d.complete('Ask', { green: true }, { choice: 'G' });
      await d.complete('Admit');
      await d.complete('Ask', undefined, { choice: 'G' });
      expect(d.at).toEqual(['G']);
    },
  },
  "and for a fact that only another instance's pass gave": {
    xml: drawn([
      node(
        'subProcess Sub',
        io({ x: '=1' }),
        forEach({ inputCollection: '=[1, 2]' }),
        nodes('startEvent', 'S1'),
        ...train,
        flows('S1>Take'),
      ),
      flows('S>Sub'),
    ]),
    files: table,
    async play(d) {
      await d.complete('Take:1', { green: true });
      await d.complete('Take:2');
      expect(d.at).toEqual(['Admit', 'G']);
    },
  },
};
