import { definitions, nodes, process } from '../support/diagram.ts';

export const day = 86_400_000;
export const refs =
  '<message id="m" name="Order placed"/><message id="r" name="Receipt"/><signal id="g" name="Stop"/><error id="err" errorCode="E1"/>';
export const P = (...body: string[]) => definitions(process('P', nodes('startEvent', 's'), ...body), refs);
export const event = (tag: string, id: string, definition: string, attributes = '') =>
  `<${tag} id="${id}" ${attributes}>${definition}</${tag}>`;
export const catching = (id: string, definition: string) => event('intermediateCatchEvent', id, definition);
export const throwing = (id: string, definition: string) => event('intermediateThrowEvent', id, definition);
export const boundary = (id: string, host: string, definition: string, interrupts = true) =>
  event('boundaryEvent', id, definition, `attachedToRef="${host}" cancelActivity="${interrupts}"`);
export const timer = (form: string, text: string) =>
  `<timerEventDefinition><time${form}>${text}</time${form}></timerEventDefinition>`;
export const message = (id = 'm') => `<messageEventDefinition messageRef="${id}"/>`;
export const condition = (text: string) =>
  `<conditionalEventDefinition><condition>${text}</condition></conditionalEventDefinition>`;
export const signal = '<signalEventDefinition signalRef="g"/>';
