import { definitions, flow, nodes, process } from '../support/diagram.ts';

type Roll = (bound: number) => number;

const timer = (form: string, text: string) =>
  `<timerEventDefinition><time${form}>${text}</time${form}></timerEventDefinition>`;
const [message, signal, error, escalation] = ['message', 'signal', 'error', 'escalation'].map(
  (type) => `<${type}EventDefinition ${type}Ref="${type}"/>`,
) as [string, string, string, string];
const compensate = '<compensateEventDefinition/>';
const conditional = (text: string) =>
  `<conditionalEventDefinition><condition>${text}</condition></conditionalEventDefinition>`;
const waited = [
  message,
  signal,
  timer('Duration', 'PT2H'),
  timer('Duration', '="PT1H"'),
  timer('Cycle', 'R3/PT45M'),
  conditional('n = 1'),
  conditional('${n}'),
];
const several = [message + timer('Duration', 'PT2H'), signal + conditional('n = 1')];
const multi = (attributes: string, completion = '') =>
  `<multiInstanceLoopCharacteristics ${attributes}><loopCardinality>[1, "two"]</loopCardinality>${completion}</multiInstanceLoopCharacteristics>`;
const loops = [
  multi(''),
  multi('isSequential="true"'),
  multi('', '<completionCondition>n = 2</completionCondition>'),
  '<standardLoopCharacteristics loopMaximum="2"/>',
];

/** Every kind of element inside every other. It always loads, but need not make sense. `P` calls `Q`. */
export function randomDiagram(roll: Roll) {
  const pick = <T>(items: readonly T[]) => items[roll(items.length)]!;
  let count = 0;
  /** What follows the id of a catching event: its attributes, and one of these triggers or else several. */
  const catching = (triggers: readonly string[]) =>
    roll(5) === 0 ? ` parallelMultiple="${roll(2)}">${pick(several)}` : `>${pick(triggers)}`;

  function adHoc(id: string, loop: string, depth: number, calls: boolean): string {
    const [one, other, last] = ['a', 'b', 'c'].map((step) => id + step + 'x') as [string, string, string];
    const settings = pick([
      '',
      'outputCollection="ns" outputElement="=n"',
      `activeElementsCollection='=["${one}"]'`,
    ]);
    return `<adHocSubProcess id="${id}" ordering="${pick(['Parallel', 'Sequential'])}" cancelRemainingInstances="${roll(2)}">
      <extensionElements><z:adHoc xmlns:z="http://camunda.org/schema/zeebe/1.0" ${settings}/></extensionElements>${loop}
      ${activity(one, depth + 1, calls, last)}${nodes('task', other)}${nodes(pick(['task', 'parallelGateway', 'inclusiveGateway']), last)}
      ${flow(one, last)}${flow(other, last)}${eventSubProcess(depth, calls)}<completionCondition>n = 2</completionCondition>
    </adHocSubProcess>`;
  }

  function eventSubProcess(depth: number, calls: boolean): string {
    if (depth >= 2 || roll(3) > 0) return '';
    const body = scope(depth + 1, calls, catching([...waited, error, escalation, compensate]));
    return `<subProcess id="n${count++}" triggeredByEvent="true">${body}</subProcess>`;
  }

  function activity(id: string, depth: number, calls: boolean, next: string): string {
    const loop = roll(3) === 0 ? pick(loops) : '';
    const shapes = [
      () => `<task id="${id}">${loop}</task>`,
      () => `<receiveTask id="${id}" messageRef="message">${loop}</receiveTask>`,
      () => `<sendTask id="${id}" messageRef="message">${loop}</sendTask>`,
      ...(depth < 2 ? [() => `<subProcess id="${id}">${loop}${scope(depth + 1, calls)}</subProcess>`] : []),
      ...(depth < 2 ? [() => adHoc(id, loop, depth, calls)] : []),
      ...(calls ? [() => `<callActivity id="${id}" calledElement="Q">${loop}</callActivity>`] : []),
    ];
    const on = `attachedToRef="${id}" cancelActivity="${roll(2)}"`;
    const boundaries = [
      '',
      `<boundaryEvent id="${id}b" ${on}${catching([...waited, error, escalation])}</boundaryEvent>${flow(`${id}b`, next)}`,
      `<boundaryEvent id="${id}b" ${on}>${compensate}</boundaryEvent><task id="${id}u" isForCompensation="true"/><association sourceRef="${id}b" targetRef="${id}u"/>`,
    ];
    const drawn = pick(shapes)();
    // Whatever has a compensation event sub-process cannot have a handler too.
    return drawn + pick(drawn.includes(`${compensate}</startEvent>`) ? boundaries.slice(0, 2) : boundaries);
  }

  function scope(depth: number, calls: boolean, trigger = '>'): string {
    const ids = Array.from({ length: 3 + roll(depth ? 2 : 6) }, () => `n${count++}`);
    const ends = [
      '',
      '',
      '',
      signal,
      error,
      escalation,
      compensate,
      '<terminateEventDefinition/>',
      error + compensate + signal,
    ];
    const parts = ids.map((id, index) => {
      const next = ids[index + 1];
      if (next === undefined) return `<endEvent id="${id}">${pick(ends)}</endEvent>`;
      if (index === 0)
        return `<startEvent id="${id}" isInterrupting="${roll(2)}"${trigger}</startEvent>${flow(id, next)}`;
      const other = pick(ids.slice(1).filter((each) => each !== next));
      const work = () => activity(id, depth, calls, next);
      return (
        pick([
          work,
          work,
          work,
          () => `<intermediateCatchEvent id="${id}"${catching(waited)}</intermediateCatchEvent>`,
          () =>
            `<intermediateThrowEvent id="${id}">${pick([message, signal, escalation, compensate, escalation + message])}</intermediateThrowEvent>`,
          () =>
            nodes(pick(['exclusiveGateway', 'inclusiveGateway', 'parallelGateway']), id) + flow(id, other),
        ])() + flow(id, next)
      );
    });
    return parts.join('\n') + eventSubProcess(depth, calls);
  }

  return definitions(
    process('P', scope(0, true)),
    process('Q', scope(1, false)),
    '<message id="message"/><signal id="signal"/><error id="error" errorCode="E"/><escalation id="escalation"/>',
  );
}
