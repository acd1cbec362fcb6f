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
