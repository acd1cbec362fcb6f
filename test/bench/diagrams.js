// Diagrams of a given number of steps, with the bindings that run them.

const flow = (from, to) => `<sequenceFlow id="${from}_${to}" sourceRef="${from}" targetRef="${to}"/>`;
const range = (count) => Array.from({ length: count }, (_, index) => index);
const drawn = (parts) =>
  `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="P"><startEvent id="n0"/>\n${parts.join('\n')}</process></definitions>`;
const count = ({ data }) => ({ n: data.n + 1 });

export const shapes = {
  chain: (steps) => ({
    xml: drawn(range(steps).map((i) => `<task id="n${i + 1}"/>${flow(`n${i}`, `n${i + 1}`)}`)),
    handlers: Object.fromEntries(range(steps).map((i) => [`n${i + 1}`, count])),
  }),
  loop: (steps) => ({
    xml: drawn([
      '<task id="a"/><exclusiveGateway id="x"/><endEvent id="e"/>',
      flow('n0', 'a'),
      flow('a', 'x'),
      flow('x', 'a'),
      flow('x', 'e'),
    ]),
    handlers: { a: count },
    judges: { x: ({ data }) => (data.n < steps ? 'a' : 'e') },
  }),
  fork: (steps) => ({
    xml: drawn([
      `<parallelGateway id="f"/><parallelGateway id="j"/><task id="last"/>${flow('n0', 'f')}${flow('j', 'last')}`,
      ...range(steps - 1).map((i) => `<task id="a${i}"/>${flow('f', `a${i}`)}${flow(`a${i}`, 'j')}`),
    ]),
    handlers: {
      ...Object.fromEntries(range(steps - 1).map((i) => [`a${i}`, () => ({})])),
      last: () => ({ n: steps }),
    },
  }),
  // A row of towers, each of ten sub-processes around one another, with a task in each.
  nested: (steps) => {
    const tower = (i, id) =>
      `<subProcess id="${id}"><startEvent id="s${i}"/><task id="a${i}"/>${flow(`s${i}`, `a${i}`)}${
        i % 10 === 9 ? '' : tower(i + 1, `p${i}`) + flow(`a${i}`, `p${i}`)
      }</subProcess>`;
    return {
      xml: drawn(range(steps / 10).map((i) => tower(10 * i, `n${i + 1}`) + flow(`n${i}`, `n${i + 1}`))),
      handlers: Object.fromEntries(range(steps).map((i) => [`a${i}`, count])),
    };
  },
  // Each diamond forks into two tasks and joins them; both see the same data, so each counts for the two.
  diamonds: (steps) => ({
    xml: drawn(
      range(steps / 2).map((i) =>
        [
          `<parallelGateway id="f${i}"/><task id="a${i}"/><task id="b${i}"/><parallelGateway id="n${i + 1}"/>`,
          flow(`n${i}`, `f${i}`),
        ]
          .concat(['a', 'b'].flatMap((side) => [flow(`f${i}`, side + i), flow(side + i, `n${i + 1}`)]))
          .join(''),
      ),
    ),
    handlers: Object.fromEntries(
      range(steps / 2).flatMap((i) =>
        ['a', 'b'].map((side) => [side + i, ({ data }) => ({ n: data.n + 2 })]),
      ),
    ),
  }),
};

const discussion = (id) => `<callActivity id="${id}" calledElement="Process_HumanAgentDiscussion"/>`;
const timer = (id, host, form, time) =>
  `<boundaryEvent id="${id}" attachedToRef="${host}" cancelActivity="${form !== 'timeCycle'}"><timerEventDefinition><${form}>${time}</${form}></timerEventDefinition></boundaryEvent>`;
const reminder = `${timer('due', 'a', 'timeCycle', 'R2/PT4H')}<task id="remind"/><endEvent id="reminded"/>${flow('due', 'remind')}${flow('remind', 'reminded')}`;
const remindedIf =
  (...parts) =>
  (hasReminder) =>
    drawn([discussion('a'), '<endEvent id="e"/>', ...parts, hasReminder ? reminder : '']);

/** Processes to explore, each with or without a reminder that repeats twice. */
export const explored = {
  'a discussion with a time limit': remindedIf(
    timer('late', 'a', 'timeDuration', 'P2D'),
    flow('n0', 'a'),
    flow('a', 'e'),
    flow('late', 'e'),
  ),
  'two discussions and two tasks at once': remindedIf(
    `<parallelGateway id="f"/><parallelGateway id="j"/>${discussion('b')}<task id="c"/><task id="d"/>`,
    flow('n0', 'f'),
    ...['a', 'b', 'c', 'd'].flatMap((id) => [flow('f', id), flow(id, 'j')]),
    flow('j', 'e'),
  ),
};
