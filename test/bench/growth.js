// Jobs that should cost no more for each unit at ten times the size. Each prepares, and gives the work to be timed.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createParley } from 'parley-bpmn';

const flows = (...ids) =>
  ids
    .slice(1)
    .map((to, i) => `<sequenceFlow id="${ids[i]}_${to}" sourceRef="${ids[i]}" targetRef="${to}"/>`)
    .join('');
const person = (index) => ({ kind: 'person', id: `member-${index}` });

function optionsFor(parent, body, handlers = {}) {
  const folder = mkdtempSync(join(parent, 'growth-'));
  const file = join(folder, 'p.bpmn');
  writeFileSync(
    file,
    `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="P"><startEvent id="S"/>${body}</process></definitions>`,
  );
  return { diagrams: [file], handlers: { P: handlers }, store: join(folder, 'runs.db') };
}

export function withDiscussions(folder, count, askedOf = () => ({ kind: 'person' })) {
  const loop = `<multiInstanceLoopCharacteristics><loopCardinality>=${count}</loopCardinality></multiInstanceLoopCharacteristics>`;
  const input = ({ index }) => ({
    question: `Go ${index}?`,
    askedOf: askedOf(index),
    options: [{ id: 'yes' }, { id: 'no' }],
  });
  const call = `<callActivity id="A" calledElement="Process_HumanAgentDiscussion">${loop}</callActivity>`;
  return optionsFor(folder, call + flows('S', 'A'), { A: { input } });
}

async function newKeys(folder, A) {
  const again =
    '<sequenceFlow id="again" sourceRef="G" targetRef="A"><conditionExpression>=more</conditionExpression></sequenceFlow>';
  const body = `<task id="A"/><exclusiveGateway id="G" default="G_E"/><endEvent id="E"/>${flows('S', 'A', 'G', 'E')}${again}`;
  const parley = await createParley({ ...optionsFor(folder, body, { A }), store: undefined });
  return { parley, work: () => parley.start('P') };
}

export const jobs = {
  '50 answers among so many discussions': {
    size: 300,
    async prepare(folder, size) {
      const parley = await createParley(withDiscussions(folder, size));
      const { id, open } = await parley.start('P');
      const work = async () => {
        for (const request of open.slice(0, 50)) await parley.answer(id, 'yes', { request: request.id });
      };
      return { parley, work };
    },
  },
  'the same with roles, each put to another person': {
    size: 300,
    async prepare(folder, size) {
      const parley = await createParley({ ...withDiscussions(folder, size, person), roles: {} });
      const { id } = await parley.start('P');
      const work = async () => {
        for (let index = 0; index < 50; index++) await parley.answer(id, 'yes', { by: person(index) });
      };
      return { parley, work };
    },
  },
  '20 late answers after so many steps': {
    size: 500,
    async prepare(folder, size) {
      const parley = await createParley(optionsFor(folder, `<task id="A"/>${flows('S', 'A', 'A')}`));
      const { id } = await parley.start('P');
      for (let turn = 1; turn <= size; turn++) await parley.complete(id, `A:${turn}`, { output: { turn } });
      const work = async () => {
        for (let turn = size / 20; turn <= size; turn += size / 20) {
          const { code } = await parley.complete(id, `A:${turn}`, { output: {} }).catch((error) => error);
          if (code !== 'ALREADY_ANSWERED') throw new Error(`expected a refusal, but found ${code}`);
        }
      };
      return { parley, work };
    },
  },
  'so many steps that each add a key': {
    size: 400,
    prepare(folder, size) {
      let turn = 0;
      return newKeys(folder, () => ({ [`key${turn}`]: turn, more: ++turn < size }));
    },
  },
  'the same, where each handler reads the data': {
    size: 400,
    prepare: (folder, size) =>
      newKeys(folder, ({ data: { turn = 1 } }) => ({
        [`key${turn}`]: turn,
        turn: turn + 1,
        more: turn < size,
      })),
  },
};
