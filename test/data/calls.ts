import { expect } from 'vitest';
import { flows, nodes } from '../support/diagram.ts';
import { callee, drawn, extensions, forEach, io, ioMapping, node, yesIf, zeebe } from './drawing.ts';
import type { Scenario } from './driver.ts';

const call = (attributes: Record<string, string>, mapping = '', loop = '') =>
  node(
    'callActivity A',
    extensions(zeebe('calledElement', { processId: 'Q', ...attributes }), mapping),
    loop,
  );

const catching = (id: string, error: string, mapping = '') =>
  node(`boundaryEvent ${id} attachedToRef="Sub"`, mapping, `<errorEventDefinition errorRef="${error}"/>`);

export const calls: Record<string, Scenario> = {
  "a callee gets only the call's inputs, and its variables come back": {
    xml: drawn(
      [
        call({ propagateAllParentVariables: 'false' }, ioMapping({ id: '=order' })),
        flows('S>A'),
        yesIf('A', 'flagged'),
      ],
      callee('Q'),
    ),
    input: { order: 7, flagged: false },
    async play(d) {
      await d.complete('Q_Work', { flagged: true });
      expect([d.run.end, d.run.output]).toEqual([
        'Yes',
        { order: 7, flagged: true, A: { end: 'Q_E', output: { id: 7, flagged: true } } },
      ]);
    },
  },
  "a callee's variables can be kept under the call's id": {
    xml: drawn([call({ propagateAllChildVariables: 'false' }), flows('S>A')], callee('Q')),
    input: { n: 1 },
    async play(d) {
      expect((await d.complete('Q_Work', { n: 2 })).output).toEqual({
        n: 1,
        A: { end: 'Q_E', output: { n: 2 } },
      });
    },
  },
  "a call's output mappings read the callee's variables and its end": {
    xml: drawn(
      [
        call({ propagateAllChildVariables: 'false' }, ioMapping({}, { got: '=n', how: '=A.end' })),
        flows('S>A'),
      ],
      callee('Q'),
    ),
    input: { n: 1 },
    async play(d) {
      expect((await d.complete('Q_Work', { n: 2 })).output).toEqual({ n: 1, got: 2, how: 'Q_E' });
    },
  },
  'parallel calls fill a collection': {
    xml: drawn(
      [
        call(
          {},
          ioMapping({}, { out: '=x + each' }),
          forEach({
            inputCollection: '=[10, 20]',
            inputElement: 'each',
            outputCollection: 'all',
            outputElement: '=out',
          }),
        ),
        flows('S>A'),
      ],
      callee('Q'),
    ),
    async play(d) {
      await d.complete('A:2/Q_Work:1', { x: 2 });
      expect((await d.complete('A:1/Q_Work:1', { x: 1 })).output).toEqual({
        all: [11, 22],
        A: [{ out: 11 }, { out: 22 }],
      });
    },
  },
  'the data names each callee': {
    xml: drawn(
      [
        call(
          { processId: '=kind', propagateAllChildVariables: 'false' },
          '',
          forEach({ inputCollection: '=kinds', inputElement: 'kind' }),
        ),
        flows('S>A'),
      ],
      callee('Refund'),
      callee('Swap'),
    ),
    input: { kinds: ['Swap', 'Refnud', 'Process_NextAction'] },
    async play(d) {
      expect(d.run.open).toMatchObject([
        { id: 'A:1/Swap/Swap_Work:1', process: 'Swap', callers: [{ element: 'A' }] },
      ]);
      expect(d.run.error!.message).toMatch(
        /A: its callee "kind": expected the process to be .*but found "Refnud"\. Did you mean "Refund"\?/,
      );
      await expect(d.complete('A~callee:2', { process: 'Nothing' })).rejects.toMatchObject({
        code: 'INVALID_OUTPUT',
      });
      expect((await d.complete('A~callee:2', { process: 'Refund' })).error!.message).toContain(
        'found "Process_NextAction"',
      );
      expect(d.at).toEqual(['Swap_Work', 'Refund_Work']);
    },
  },
  'the data names an error, whose inputs are its data': {
    xml: drawn(
      [
        node(
          'subProcess Sub',
          nodes('task', 'A'),
          node('endEvent Throw', io({ missing: '=4' }), '<errorEventDefinition errorRef="Any"/>'),
          flows('A>Throw'),
        ),
        catching('Short', 'E1', io({}, { lack: '=missing' })),
        catching('Other', 'E2'),
        flows('S>Sub'),
      ],
      '<error id="Any" name="It failed" errorCode="=upper case(why)"/><error id="E1" errorCode="SHORT"/><error id="E2" errorCode="OTHER"/>',
    ),
    async play(d) {
      await d.complete('A', { why: 'short' });
      expect(d.run.output).toEqual({
        why: 'short',
        lack: 4,
        Short: { code: 'SHORT', message: 'It failed', data: { missing: 4 } },
      });
    },
  },
  'a code that is no text is an incident': {
    xml: drawn(
      [node('endEvent Throw', '<errorEventDefinition errorRef="Any"/>'), flows('S>Throw')],
      '<error id="Any" errorCode="=why"/>',
    ),
    async play(d) {
      expect(d.run.error!.message).toContain(
        'Throw: its code "why": expected the code to be text, but found null.',
      );
      expect(await d.complete('Throw~code:1', { code: 'LOST' })).toMatchObject({
        status: 'failed',
        error: { code: 'LOST' },
      });
    },
  },
  "an error's data travels out of a call": {
    xml: drawn(
      [
        call({}),
        node('boundaryEvent B attachedToRef="A"', '<errorEventDefinition/>'),
        flows('S>A'),
        yesIf('B', 'B.data.missing = 4'),
      ],
      callee('Q'),
    ),
    async play(d) {
      await expect(d.fail('Q_Work', 'SHORT', [4] as never)).rejects.toThrow(
        "expected the error's data to be an object",
      );
      expect((await d.fail('Q_Work', 'SHORT', { missing: 4 })).end).toBe('Yes');
      await d.fail('Q_Work', 'SHORT', { missing: 4 });
      await expect(d.fail('Q_Work', 'SHORT', { missing: 5 })).rejects.toMatchObject({
        code: 'ALREADY_ANSWERED',
      });
    },
  },
};
