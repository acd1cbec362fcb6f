import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BpmnError } from 'parley-bpmn';
import { assertReplays, matchers, replay, saveRecording } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { gate } from '../support/gate.ts';
import { scratch } from '../support/scratch.ts';
import { day, deployHandlers, deploying } from './deploy.ts';

expect.extend(matchers);

async function recorded(reply: string | null = 'yes', redact?: string[]) {
  const site = await deploying();
  site.clock.advance(reply === null ? 31 * day : day);
  await (reply === null ? site.parley.next(site.run.id) : site.parley.answer(site.run.id, reply));
  site.calls.length = 0;
  return { ...site, file: await site.save(redact) };
}

const only = async (...given: Parameters<typeof replay>) => (await replay(...given)).results[0]!;
const withoutAsk = (xml: string) => xml.replace('<task id="Ask"/>', '<exclusiveGateway id="Ask"/>');

describe('with recorded results', () => {
  test('a wait of 30 days replays to the same entries, from the diagram that the journal names', async () => {
    const { file, parley, run } = await recorded(null);
    const { outcome, journal } = await only(file);
    expect(outcome).toBe('same');
    expect(journal).toEqual(await parley.journal(run.id));
  });

  test('a diagram that is not where it was recorded is named', async () => {
    const { file } = await recorded();
    rmSync(JSON.parse(readFileSync(file, 'utf8').split('\n')[0]!).sources[0].file);
    expect((await only(file)).problem).toMatch(/"Deploy", which was recorded from ".*deploy\.bpmn"/);
  });

  test('an input is not silently dropped', async () => {
    const { file } = await recorded();
    expect((await only(file, { input: { size: 1 } })).unchecked).toEqual([
      expect.stringContaining('the input'),
    ]);
  });

  test('no handler runs, even if it is given', async () => {
    const { file, calls, setup } = await recorded();
    await expect(file).toReplay({ handlers: setup.handlers });
    expect(calls).toEqual([]);
  });

  test('a condition is evaluated again, and its difference has the place, both sides and a diff', async () => {
    const { file, edit } = await recorded();
    edit((xml) => xml.replace('size > 100', 'size > 200'));
    const { difference } = await only(file);
    expect(difference!.message).toMatch(/deploy\.bpmn:\d+ Big: the run leaves the recording at entry \d+/);
    expect(difference!.message).toContain('- choice[0]: "Big_Large"\n    + choice[0]: "Big_Small"');
    await expect(assertReplays(file)).rejects.toMatchObject({ code: 'ERR_ASSERTION' });
  });

  test('two flows that have swapped names are a difference', async () => {
    const drawn = (yes: string, no: string) =>
      definitions(
        process(
          'P',
          nodes('startEvent', 's'),
          nodes('exclusiveGateway', 'x'),
          nodes('endEvent', 'a b'),
          flows('s>x'),
          flow('x', yes, { name: 'yes' }),
          flow('x', no, { name: 'no' }),
        ),
      );
    const parley = await parleyOn(drawn('a', 'b'), { judges: { P: { x: () => 'yes' } } });
    const folder = scratch({ 'swapped.bpmn': drawn('b', 'a') });
    await saveRecording(join(folder, 'run.jsonl'), await parley.journal((await parley.start('P')).id));
    const { difference } = await only(join(folder, 'run.jsonl'), { diagrams: [folder] });
    expect(difference!.message).toContain('- names[0]: "yes"\n    + names[0]: "no"');
  });

  test('moved lines and reordered flows are no difference, and an update then writes nothing', async () => {
    const { file, edit } = await recorded();
    edit((xml) =>
      xml.replace(
        /(<sequenceFlow id="split_Build".*)\n([^]*)(<sequenceFlow id="split_Scan".*)/,
        '\n\n$3\n$2$1',
      ),
    );
    const { ino } = statSync(file);
    expect(await only(file, { update: true })).toMatchObject({ outcome: 'same' });
    expect(statSync(file).ino).toBe(ino);
  });

  test('a reply that is left over is a difference', async () => {
    const { file, edit } = await recorded();
    edit(withoutAsk);
    expect((await only(file)).difference!.message).toContain('left over: Approve:1/Ask:1 was completed');
  });

  test('a missing answer is a difference, and an update does not drop the replies after it', async () => {
    const { file, edit } = await recorded();
    edit((xml) => xml.replace(flows('a>Ask'), `<task id="Sign"/>${flows('a>Sign>Ask')}`));
    const before = readFileSync(file, 'utf8');
    const { difference, problem } = await only(file, { update: true });
    expect(difference!.message).toMatch(
      /Sign: .*\n  called from Deploy Approve[^]*missing: .* "Approve:1\/Sign:1"/,
    );
    expect(problem).toContain('Not updated');
    expect(readFileSync(file, 'utf8')).toBe(before);
  });

  test('a file that a precondition asks for is looked for only live', async () => {
    const check =
      '<extensionElements><h:precondition id="p" kind="checkable" check="file-exists" ref="README.md" text="A readme"/></extensionElements>';
    const workspace = scratch({ 'README.md': '' });
    const parley = await parleyOn(
      definitions(process('P', check, '<startEvent id="s"/><endEvent id="e"/>', flows('s>e'))),
      { workspace },
    );
    expect((await parley.start('P')).status).toBe('ended');
    rmSync(join(workspace, 'README.md'));
    await expect(parley).toReplay({ workspace });
    await expect(parley).not.toReplay({ workspace, live: true });
  });

  test('coverage names what no recording passes, and a threshold fails on it', async () => {
    const { file } = await recorded();
    const { coverage, traces } = await replay(file);
    expect(coverage.processes[0]).toEqual({
      process: 'Deploy',
      steps: { total: 9, missed: ['Small'] },
      flows: { total: 9, missed: ['Big_Small'] },
    });
    expect(traces.map(({ process: id, flows: taken }) => [id, taken.length])).toEqual([
      ['Deploy', 8],
      ['Approval', 2],
    ]);
    await expect(assertReplays(file, { minCoverage: 95 })).rejects.toThrow(
      'Coverage: 91.3%, which is less than 95%',
    );
  });

  test('a file that cannot be read fails the negated matcher too', async () => {
    const torn = join(scratch({ 'torn.jsonl': '{"seq":1' }), 'torn.jsonl');
    await expect(expect(torn).not.toReplay()).rejects.toThrow('torn.jsonl:1');
  });
});

describe('live', () => {
  test('parallel handlers land in the recorded order, however fast they are today', async () => {
    const { file } = await recorded();
    const handlers = deployHandlers();
    handlers.Deploy.Build = async () => ({ size: 150, last: 'Build' });
    handlers.Deploy.Scan = () => new Promise((resolve) => setImmediate(resolve, { last: 'Scan' }));
    await expect(file).toReplay({ live: true, handlers });
  });

  test('a changed prompt shows as a diff, and an update records it, in the same bytes each time', async () => {
    const { file } = await recorded();
    const options = { live: true, handlers: deployHandlers({ prompt: 'Release it?' }) };
    const original = readFileSync(file, 'utf8');
    expect((await only(file, options)).difference!.message).toMatch(
      /called from Deploy Approve[^]*For ops.*\n +- +Ship it\?\n +\+ +Release it\?\n +Thanks/,
    );
    expect(await only(file, { ...options, update: true })).toMatchObject({ outcome: 'updated' });
    const updated = readFileSync(file, 'utf8');
    await expect(file).toReplay(options);
    writeFileSync(file, original);
    await replay(file, { ...options, update: true });
    expect(readFileSync(file, 'utf8')).toBe(updated);
  });

  test('without the handlers it says what it lacks', async () => {
    const { file } = await recorded();
    expect((await only(file, { live: true })).difference!.message).toContain('needs the handlers module');
  });

  test('a recording by the real clock replays, with the times that its steps saw', async () => {
    const handlers = deployHandlers();
    const stamped = {
      ...handlers,
      Deploy: { ...handlers.Deploy, Scan: async ({ now }) => ({ scannedAt: now }) },
    };
    let time = 0;
    const { parley, run } = await deploying({ handlers: stamped, clock: { now: () => (time += 7) } });
    await parley.answer(run.id, 'yes');
    await expect(parley).toReplay({ live: true, handlers: stamped });
  });

  test('retries, an incident, an error and a step that a timer cut off replay in both modes', async () => {
    const timer = '<timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>';
    const xml = definitions(
      process(
        'P',
        nodes('task', 'Flaky Hangs'),
        `<startEvent id="s"/><endEvent id="e"/><boundaryEvent id="late" attachedToRef="Hangs">${timer}</boundaryEvent>`,
        '<boundaryEvent id="broke" attachedToRef="Flaky"><errorEventDefinition/></boundaryEvent>',
        flows('s>Flaky', 'broke>Hangs', 'late>e'),
      ),
    );
    const flaky = ({ attempt }) => Promise.reject(attempt < 3 ? new Error('down') : new BpmnError('BROKEN'));
    const begun = gate();
    const handlers = {
      P: { Flaky: { handler: flaky, attempts: 2 }, Hangs: () => new Promise(() => begun.open()) },
    };
    const clock = manualClock();
    const parley = await parleyOn(xml, { handlers, clock });
    const { id } = await parley.start('P');
    clock.advance(5_000);
    expect((await parley.next(id)).status).toBe('incident');
    await parley.retry(id, { wait: false });
    await begun.opened;
    expect((await parley.get(id)).pending).toMatchObject([{ element: 'Hangs' }]);
    clock.advance(day);
    expect((await parley.next(id)).status).toBe('ended');
    await expect(parley).toReplay();
    await expect(parley).toReplay({ live: true, handlers });
  });
});

describe('redacted', () => {
  test('the value is gone from prompts, notes and records, and the rest replays in both modes', async () => {
    const { file, edit } = await recorded('Yes, tell OPS@example.org', ['owner']);
    expect(readFileSync(file, 'utf8')).not.toMatch(/ops@example/i);
    await expect(file).toReplay();
    await expect(file).toReplay({ live: true, handlers: deployHandlers() });
    await expect(file).not.toReplay({ live: true, handlers: deployHandlers({ prompt: 'Other' }) });
    edit((xml) => xml.replace('size > 100', 'size > 200'));
    await expect(file).not.toReplay();
  });

  test('a condition on a redacted value is taken from the recording, and said to be unchecked', async () => {
    const { file } = await recorded('yes', ['size']);
    for (const live of [false, true]) {
      expect(await only(file, { live, handlers: deployHandlers() })).toMatchObject({
        outcome: 'same',
        unchecked: ['Big, which reads redacted data'],
      });
    }
  });

  test('so is a condition on the flow from a task that has a decision', async () => {
    const folder = scratch({
      'p.bpmn': definitions(
        process(
          'P',
          '<businessRuleTask id="Rate" xmlns:c="http://camunda.org/schema/1.0/bpmn" c:decisionRef="rate"/>',
          nodes('endEvent', 'Large Small'),
          flow('Rate', 'Large', { when: '=salary > 100' }),
          flow('Rate', 'Small', { when: '=salary <= 100' }),
        ),
      ),
      'rate.dmn': `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="d" name="d" namespace="d">
        <decision id="rate" name="rate"><literalExpression><text>1</text></literalExpression></decision>
      </definitions>`,
    });
    const parley = await parleyWith({ diagrams: [folder] });
    const run = await parley.start('P', { input: { salary: 150 } });
    expect(run).toMatchObject({ end: 'Large', open: [] });
    const file = join(scratch(), 'run.jsonl');
    await saveRecording(file, await parley.journal(run.id), { redact: ['salary'] });
    expect(await only(file)).toMatchObject({
      outcome: 'same',
      unchecked: ['Rate, which reads redacted data'],
    });
  });

  test('an update does not bring back what a live handler returns', async () => {
    const { file } = await recorded('yes', ['size']);
    const options = { live: true, handlers: deployHandlers({ prompt: 'Other' }) };
    expect(await only(file, { ...options, update: true })).toMatchObject({ outcome: 'updated' });
    expect(readFileSync(file, 'utf8')).not.toContain('"size":150');
    await expect(file).toReplay(options);
  });

  test('a reply is gone where the discussion quotes it escaped and cut short', async () => {
    const parley = await parleyWith();
    const input = {
      question: 'Which?',
      options: [{ id: 'red' }, { id: 'blue' }],
      askedOf: { kind: 'person' },
    };
    const { id } = await parley.start('Process_HumanAgentDiscussion', { input });
    await parley.answer(id, `  My "passphrase" is\n${'hunter2 '.repeat(40)}`);
    await parley.answer(id, 'BLUE');
    const file = join(scratch(), 'run.jsonl');
    await saveRecording(file, await parley.journal(id), { redact: ['text'] });
    expect(readFileSync(file, 'utf8')).not.toMatch(/passphrase|hunter|blue/i);
    await expect(file).toReplay();
    await expect(file).toReplay({ live: true });
  });

  test('a misspelt field writes nothing', async () => {
    const site = await deploying();
    await expect(site.save(['onwer'])).rejects.toThrow('has no field "onwer"');
  });
});

test('a Parley gives all of its runs, over several pages, and any other object is refused', async () => {
  const { parley } = await deploying();
  for (let count = 1; count < 60; count++) await parley.start('Deploy', { input: { owner: 'ops' } });
  const { results } = await replay(parley);
  expect(new Set(results.map(({ recording }) => recording)).size).toBe(60);
  await expect(replay({} as never)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});
