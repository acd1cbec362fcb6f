import { expect } from 'vitest';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { drawn, extensions, io, ioMapping, message, node, script, yesIf, zeebe } from './drawing.ts';
import type { Scenario } from './driver.ts';

const afterAnHour = '<timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>';

export const mappings: Record<string, Scenario> = {
  'inputs are local, and only mapped outputs enter the data': {
    xml: drawn([
      node('task A', io({ id: '=order.id' }, { ok: '=status = 200 and id = 7' })),
      flows('S>A'),
      yesIf('A', 'ok'),
    ]),
    input: { order: { id: 7 }, ok: false },
    async play(d) {
      expect(d.run.open[0]!.inputs).toEqual({ id: 7 });
      await d.complete('A', { status: 200 });
      expect([d.run.end, d.run.output]).toEqual(['Yes', { order: { id: 7 }, ok: true }]);
      expect((await d.complete('A', { status: 200 })).end).toBe('Yes');
      await expect(d.complete('A', { status: 404 })).rejects.toMatchObject({ code: 'ALREADY_ANSWERED' });
    },
  },
  'inputs may be static, missing, nested, and read those before them': {
    xml: drawn([
      node(
        'task A',
        io({
          text: 'a "b" + 1',
          empty: '',
          gone: '=nobody.name',
          'order.id': '=order.id',
          'order.sum.net': '=order.total',
          twice: '=order.sum.net * 2',
          body: '={ a: nothing, b: [lines.price] }',
          '`a.b`': '=1',
          ['__proto__']: '=2',
        }),
      ),
      flows('S>A'),
    ]),
    input: { order: { id: 7, total: 5, secret: 1 }, lines: [{ price: 1 }, {}] },
    looks: ['A'],
    play({ seen, run }) {
      expect(seen[0]).toMatchObject({
        text: 'a "b" + 1',
        empty: null,
        gone: null,
        twice: 10,
        body: { a: null, b: [[1, null]] },
        'a.b': 1,
      });
      expect(Object.getOwnPropertyDescriptor(seen[0], '__proto__')?.value).toBe(2);
      expect(seen[0]!.order).toEqual({ id: 7, sum: { net: 5 } });
      expect(Object.keys(run.output!)).toEqual(['order', 'lines']);
    },
  },
  'without output mappings the whole result enters, short of the local variables': {
    xml: drawn([node('task A', io({ n: '=n + 1' })), flows('S>A')]),
    input: { n: 1 },
    async play(d) {
      expect((await d.complete('A', { n: 9, more: true })).output).toEqual({ n: 1, more: true });
    },
  },
  'nested outputs keep their siblings, also those that another branch wrote meanwhile': {
    xml: drawn([
      node('task A', io({}, { 'order.paid.by': '=order' })),
      node('task B', io({}, { 'order.sent': '=x', 'fresh.x': '=order.sent' })),
      flows('S>A', 'S>B'),
    ]),
    input: { order: { id: 7, paid: { at: 1 } } },
    async play(d) {
      await d.complete('B', { x: true });
      await d.complete('A', { order: 'card' });
      expect(d.run.output).toEqual({
        order: { id: 7, paid: { at: 1, by: 'card' }, sent: true },
        fresh: { x: true },
      });
    },
  },
  "a sub-process's local variables stay in it, and it sees the rest change": {
    xml: drawn([
      node(
        'subProcess Sub',
        io({ n: '=0', tmp: '=1' }, { total: '=n + late' }),
        nodes('task', 'A Look'),
        flows('A>Look'),
      ),
      nodes('task', 'Beside'),
      flows('S>Sub', 'S>Beside'),
    ]),
    input: { n: 100 },
    looks: ['Look'],
    async play(d) {
      await d.complete('Beside', { late: 1, n: 200 });
      await d.complete('A', { n: 5, shared: true });
      expect(d.seen).toEqual([{ n: 5, tmp: 1, late: 1, shared: true }]);
      expect(d.run.output).toEqual({ n: 200, late: 1, shared: true, total: 6 });
    },
  },
  'a conditional event sees local variables, and the flows out of a step do not': {
    xml: drawn([
      node('task A', io({ limit: '=5' })),
      node(
        'boundaryEvent B attachedToRef="A"',
        '<conditionalEventDefinition><condition>=n > limit</condition></conditionalEventDefinition>',
      ),
      nodes('task', 'Count'),
      flows('S>A', 'S>Count'),
      yesIf('B', 'limit = null'),
    ]),
    input: { n: 0 },
    async play(d) {
      expect((await d.complete('Count', { n: 6 })).end).toBe('Yes');
    },
  },
  'scripts are computed, and those on parallel branches both count': {
    xml: drawn([
      script('A', 'cost', '=cost + 250'),
      script('B', 'cost', 'cost + 1'),
      node(
        'scriptTask C',
        extensions(
          zeebe('script', { expression: '=x * 2', resultVariable: 'y' }),
          ioMapping({ x: '=4' }, { z: '=y + 1' }),
        ),
      ),
      flows('S>A>C', 'S>B'),
    ]),
    input: { cost: 100 },
    play: ({ run }) => expect(run.output).toEqual({ cost: 351, z: 9 }),
  },
  'each turn of a standard loop is mapped': {
    xml: drawn([
      node(
        'task A',
        io({ next: '=n + 1' }, { n: '=next + bonus' }),
        '<standardLoopCharacteristics><loopCondition>=n &lt; 3</loopCondition></standardLoopCharacteristics>',
      ),
      flows('S>A'),
    ]),
    input: { n: 0 },
    async play(d) {
      expect((await d.complete('A', { bonus: 1 })).open[0]!.inputs).toEqual({ next: 3 });
      expect((await d.complete('A', { bonus: 0 })).output).toEqual({ n: 3 });
    },
  },
  'events map their payloads, and plain ones set variables': {
    xml: drawn([
      node('intermediateThrowEvent Set', io({}, { step: '=1' })),
      node('intermediateCatchEvent Wait', io({}, { first: '=amount' }), message),
      nodes('eventBasedGateway', 'Either'),
      node('receiveTask Again messageRef="M"', io({}, { second: '=amount + first' })),
      node('intermediateCatchEvent Late', afterAnHour),
      node('endEvent E', io({}, { step: '=step + 1' })),
      flows('S>Set>Wait>Either>Again>E', 'Either>Late'),
    ]),
    async play(d) {
      await d.send({ amount: 1 });
      expect((await d.send({ amount: 2 })).output).toEqual({ step: 2, first: 1, second: 3 });
    },
  },
  "a message start maps the run's input, before event sub-processes read it": {
    xml: definitions(
      process(
        'P',
        node('startEvent S', io({}, { wait: '=order.wait' }), message),
        nodes('task', 'A'),
        flows('S>A'),
        node(
          'subProcess Sub triggeredByEvent="true"',
          node(
            'startEvent T',
            '<timerEventDefinition><timeDuration>=wait</timeDuration></timerEventDefinition>',
          ),
        ),
      ),
      '<message id="M" name="claim"/>',
    ),
    input: { order: { wait: 'PT1H' } },
    async play(d) {
      expect(d.run.open.map(({ id }) => id)).toEqual(['A:1', 'T:1']);
      expect((await d.complete('A')).output).toEqual({ wait: 'PT1H' });
    },
  },
  'the inputs of a throw are its payload': {
    xml: drawn(
      [
        node('intermediateThrowEvent Tell', io({ a: '=1' }), message),
        node('intermediateThrowEvent Shout', io({ b: '=2' }), '<signalEventDefinition signalRef="Go"/>'),
        node('intermediateCatchEvent Hear', '<signalEventDefinition signalRef="Go"/>'),
        node('intermediateCatchEvent Get', message),
        flows('S>Tell>Shout', 'S>Hear>Get'),
      ],
      '<signal id="Go"/>',
    ),
    play: ({ run }) => expect(run.output).toEqual({ a: 1, b: 2 }),
  },
  'an output mapping that fails keeps the result, out of reach of boundary events, until a retry': {
    xml: drawn([
      node('task A', io({}, { total: '=price * rate' })),
      node('boundaryEvent B attachedToRef="A"', afterAnHour),
      nodes('task', 'Rate'),
      flows('S>A', 'S>Rate'),
    ]),
    async play(d) {
      await d.complete('A', { price: 5 });
      expect(d.run).toMatchObject({
        status: 'incident',
        error: { code: 'EXPRESSION_FAILED', element: 'A' },
        open: [{ id: 'Rate:1' }],
      });
      expect(d.run.error!.message).toMatch(
        /test\.bpmn:\d+ A: its output mapping to "total": expected "price \* rate" to give a value, but .*"rate"/,
      );
      // Repeating the answer must not pass for the mapped variables.
      expect((await d.complete('A', { price: 5 })).status).toBe('incident');
      await d.complete('Rate', { rate: 3 });
      expect((await d.retry()).output).toEqual({ rate: 3, total: 15 });
    },
  },
  'a step departs only once both its failed mapping and its failed event are settled': {
    xml: drawn([
      node('task A', io({}, { total: '=price * 2' })),
      node(
        'boundaryEvent B attachedToRef="A"',
        '<conditionalEventDefinition><condition>="a" > 1</condition></conditionalEventDefinition>',
      ),
      flows('S>A'),
    ]),
    async play(d) {
      expect((await d.complete('A')).pending).toMatchObject([{ id: 'B:1' }, { id: 'A~output:1' }]);
      expect((await d.complete('B', undefined, { choice: 'no' })).pending).toMatchObject([
        { id: 'A~output:1' },
      ]);
      expect((await d.complete('A~output:1', { total: 1 })).output).toEqual({ total: 1 });
    },
  },
  'somebody may give what a failed mapping would have': {
    xml: drawn([node('task A', io({ n: '="a" * 2' }, { 'name.first': '=n' })), flows('S>A')]),
    input: { name: 'Ada' },
    async play(d) {
      expect(d.run.pending).toMatchObject([{ id: 'A~input:1' }]);
      expect((await d.complete('A~input:1', { n: 2 })).open[0]!.inputs).toEqual({ n: 2 });
      expect((await d.complete('A')).error!.message).toContain(
        'expected "name" to be an object, but found "Ada".',
      );
      expect((await d.complete('A~output:1', { first: 2 })).output).toEqual({ name: 'Ada', first: 2 });
    },
  },
};
