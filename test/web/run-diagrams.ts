import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { marked } from '../support/browser.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';

export const soon = { timeout: 30_000 };

export const expectMarked = (page: Page, mark: string, ids: string[]) =>
  expect.poll(() => marked(page, mark), soon).toEqual(ids);

export const shape = (page: Page, id: string) => page.locator(`[data-element-id="${id}"]`);

export const call = (id: string, callee: string, body = '') =>
  `<callActivity id="${id}" calledElement="${callee}">${body}</callActivity>`;

export const times = (count: number) =>
  `<multiInstanceLoopCharacteristics><loopCardinality>${count}</loopCardinality></multiInstanceLoopCharacteristics>`;

/** A process with a choice between the tasks `left` and `right`. */
export const inner = process(
  'Inner',
  nodes('startEvent', 'in'),
  nodes('exclusiveGateway', 'g'),
  nodes('task', 'left right'),
  nodes('endEvent', 'out'),
  flows('in>g>left>out', 'g>right>out'),
);

const between = (id: string, chain: string, ...body: string[]) =>
  process(
    id,
    nodes('startEvent', `${id}0`),
    ...body,
    nodes('endEvent', `${id}1`),
    flows(`${id}0>${chain}>${id}1`),
  );

export const twoCalls = definitions(
  inner,
  between('P', 'first>second', call('first', 'Inner'), call('second', 'Inner')),
);

export const nestedCalls = definitions(
  inner,
  between('Middle', 'inner', call('inner', 'Inner')),
  between('P', 'each', call('each', 'Middle', times(3))),
);

export const twoSteps = definitions(
  process(
    'P',
    nodes('startEvent', 's'),
    nodes('parallelGateway', 'fork'),
    '<task id="pay" name="Pay"/><task id="ship" name="Ship"/>',
    flows('s>fork>pay', 'fork>ship'),
  ),
);

const drawn = (id: string, x: number, attributes = '', label = '') =>
  `<di:BPMNShape id="${id}_di" bpmnElement="${id}" ${attributes}><dc:Bounds x="${x}" y="100" width="100" height="80"/>${label}</di:BPMNShape>`;

const plane = (of: string, ...shapes: string[]) =>
  `<di:BPMNDiagram id="${of}_diagram" xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:bioc="http://bpmn.io/schema/bpmn/biocolor/1.0" xmlns:color="http://www.omg.org/spec/BPMN/non-normative/color/1.0"><di:BPMNPlane id="${of}_plane_di" bpmnElement="${of}">${shapes.join('')}</di:BPMNPlane></di:BPMNDiagram>`;

/** `deep` is two collapsed sub-processes down. `guard` is an event sub-process that nothing starts. */
export const collapsed = definitions(
  process(
    'P',
    nodes('task', 'before'),
    `<subProcess id="outer" name="Outer"><subProcess id="nested">${nodes('task', 'deep')}</subProcess></subProcess>`,
    '<subProcess id="guard" triggeredByEvent="true"><startEvent id="Alarm"><messageEventDefinition/></startEvent></subProcess>',
    flows('before>outer'),
  ),
  plane(
    'P',
    drawn('before', 100),
    drawn('outer', 250, 'isExpanded="false"'),
    drawn('guard', 400, 'isExpanded="false"'),
  ),
  plane('outer', drawn('nested', 100, 'isExpanded="false"')),
  plane('nested', drawn('deep', 100)),
);

/** Three green tasks, in both of the ways that modelers write colours. */
export const coloured = definitions(
  process('P', nodes('task', 'a b c'), flows('a>b>c')),
  plane(
    'P',
    drawn('a', 100, 'bioc:fill="#00ff00" bioc:stroke="#00ff00"'),
    drawn(
      'b',
      250,
      'color:background-color="#00ff00" color:border-color="#00ff00"',
      '<di:BPMNLabel color:color="#00ff00"/>',
    ),
    drawn('c', 400, 'bioc:fill="#00ff00"'),
  ),
);
