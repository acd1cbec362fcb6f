import type { Run } from 'parley-bpmn';
import { catching, event, message, timer } from '../engine/drawing.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';

export const [minute, hour, day] = [60_000, 3_600_000, 86_400_000];

export const zeebe = (tag: string, attributes: string, inner = '') =>
  `<extensionElements><zeebe:${tag} xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" ${attributes}>${inner}</zeebe:${tag}></extensionElements>`;

/** A message whose id is its name, unless that is given apart. */
export const keyed = (id: string, key: string, name = id) =>
  `<message id="${id}" name='${name}'>${zeebe('subscription', `correlationKey='${key}'`)}</message>`;

/** `paid` and `note` are keyed by the order; `plain` and `ordered` have no key. */
export const roots =
  keyed('paid', '=order') +
  keyed('note', '=order') +
  '<message id="plain" name="plain"/><message id="ordered" name="ordered"/><signal id="g" name="Stop"/>';

export const P = (...body: string[]) => definitions(process('P', nodes('startEvent', 's'), ...body), roots);

export const receive = (id: string, name: string, inner = '') =>
  `<receiveTask id="${id}" messageRef="${name}">${inner}</receiveTask>`;

export const forEach = (item: string, list: string) =>
  `<multiInstanceLoopCharacteristics>${zeebe('loopCharacteristics', `inputCollection="=${list}" inputElement="${item}"`)}</multiInstanceLoopCharacteristics>`;

/** A process that begins with this event, and then waits at the task `{id}_do`. */
export const begunBy = (id: string, definition: string) =>
  process(
    id,
    event('startEvent', `${id}_s`, definition),
    nodes('task', `${id}_do`),
    flows(`${id}_s>${id}_do`),
  );

export const scheduled = (form: string, text: string) => definitions(begunBy('P', timer(form, text)));

/** It waits for its payment at once. */
export const payment = P(receive('pay', 'paid'), flows('s>pay'));

/** It waits for its payment only after the task `charge`. */
export const charging = P(nodes('task', 'charge'), catching('pay', message('paid')), flows('s>charge>pay'));

export const keysAt = ({ open }: Run) => open.flatMap(({ correlationKey }) => correlationKey ?? []);
export const elementsAt = ({ open }: Run) => open.map(({ element }) => element);
