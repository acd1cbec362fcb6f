import { own } from '../values/json.ts';
import { maxEventDefinitions } from '../values/limits.ts';
import { nameOf, tagOf, type Element } from './element.ts';
import type { Event, NodeType } from './model.ts';
import type { ParsedFile } from './parsed-file.ts';
import { feelAfterEquals, readExpression } from './read-expression.ts';
import { zeebeExtension } from './read-extensions.ts';
import { readStartTimer, readTimer } from './read-timer.ts';

type NamedEvent = Event & { readonly type: 'message' | 'signal' };

type Position = NodeType | 'eventStart';

const waited = ['message', 'signal', 'timer', 'conditional'] as const;

/** The types of event that can be drawn at each position. */
const supported: Partial<Record<Position, readonly Event['type'][]>> = {
  start: waited,
  eventStart: [...waited, 'error', 'escalation', 'compensate'],
  boundary: [...waited, 'error', 'escalation', 'compensate'],
  catch: [...waited, 'link'],
  throw: ['message', 'signal', 'escalation', 'compensate', 'link'],
  end: ['message', 'signal', 'error', 'escalation', 'compensate', 'terminate'],
};

type Reader = (definition: Element, parsed: ParsedFile, element: Element, position: Position) => Event;

const readers: Readonly<Record<Exclude<Event['type'], 'multiple'>, Reader>> = {
  message: ({ messageRef }, parsed, _, position) =>
    position === 'throw' || position === 'end'
      ? named('message', messageRef, parsed)
      : caughtMessage(messageRef, position, parsed),
  signal: ({ signalRef }, parsed) => named('signal', signalRef, parsed),
  error: ({ errorRef }, parsed) => coded('error', errorRef, parsed),
  escalation: ({ escalationRef }, parsed) => coded('escalation', escalationRef, parsed),
  timer: (definition, parsed, _, position) =>
    position === 'start' ? readStartTimer(definition, parsed) : readTimer(definition, parsed),
  conditional: ({ condition }, parsed) => ({
    type: 'conditional',
    condition: readExpression(condition, parsed),
  }),
  compensate: ({ activityRef, waitForCompletion }, parsed) => ({
    type: 'compensate',
    activity: parsed.idOf(activityRef),
    waits: waitForCompletion !== false,
  }),
  link: (definition, _, element) => ({ type: 'link', name: nameOf(definition) ?? nameOf(element) ?? '' }),
  terminate: () => ({ type: 'terminate' }),
};

export function readEvent(element: Element, position: Position, parsed: ParsedFile): Event | undefined {
  if (position === 'task') {
    if (/Receive/.test(element.$type)) return caughtMessage(element.messageRef, position, parsed);
    return /Send/.test(element.$type) ? named('message', element.messageRef, parsed) : undefined;
  }
  const all = [...(element.eventDefinitions ?? []), ...(element.eventDefinitionRef ?? [])];
  if (all.length === 0) {
    if (position === 'boundary' || position === 'eventStart') {
      parsed.fault(
        element,
        'expected the event to have a trigger, such as a message or a timer, but it has none.',
      );
    }
    return undefined;
  }
  if (all.length > maxEventDefinitions) {
    const problem = `expected at most the limit of ${maxEventDefinitions} definitions in one event, but found ${all.length}.`;
    parsed.fault(element, problem, 'LIMIT_EXCEEDED');
    return undefined;
  }
  const definitions = all.flatMap(
    (definition) => readDefinition(definition, parsed, element, position) ?? [],
  );
  if (definitions.length <= 1) return definitions[0];
  return { type: 'multiple', isParallel: element.parallelMultiple === true, definitions, parts: [] };
}

function readDefinition(
  definition: Element,
  parsed: ParsedFile,
  element: Element,
  position: Position,
): Event | undefined {
  const type = tagOf(definition).replace('EventDefinition', '');
  if (!supported[position]?.some((each) => each === type) && !cancelsTransaction(type, element)) {
    const what = `a ${type} ${tagOf(element)}${position === 'eventStart' ? ' in an event sub-process' : ''}`;
    parsed.unsupported(element, what, `Here an event can be: ${supported[position]?.join(', ')}.`);
  }
  return own<Reader>(readers, type)?.(definition, parsed, element, position);
}

/** The transaction is refused, and that says it all. */
function cancelsTransaction(type: string, { attachedToRef, $parent }: Element): boolean {
  return type === 'cancel' && (attachedToRef ?? $parent)?.$type === 'bpmn:Transaction';
}

function coded(type: 'error' | 'escalation', thrown: Element | undefined, parsed: ParsedFile): Event {
  const code = thrown && (thrown.errorCode || thrown.escalationCode || nameOf(thrown) || parsed.idOf(thrown));
  const codeExpression = parsed.rules.mapsData ? feelAfterEquals(code ?? '') : undefined;
  return { type, code, name: nameOf(thrown), ...(codeExpression && { codeExpression }) };
}

/** At the start of a process there is no data, and so no key. */
function caughtMessage(reference: Element | undefined, position: Position, parsed: ParsedFile): Event {
  const event = named('message', reference, parsed);
  if (reference === undefined || !parsed.rules.correlatesMessages) return event;
  const key =
    position === 'start' ? undefined : zeebeExtension(reference, 'subscription').correlationKey?.trim();
  const message = feelAfterEquals(reference.name ?? '');
  const correlationKey = key ? (feelAfterEquals(key) ?? { text: key, isFeel: false }) : undefined;
  if (message === undefined && correlationKey === undefined) return event;
  return { ...event, address: { ...(message && { message }), ...(correlationKey && { correlationKey }) } };
}

function named(type: NamedEvent['type'], reference: Element | undefined, parsed: ParsedFile): NamedEvent {
  return { type, id: parsed.idOf(reference), name: nameOf(reference) };
}
