import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import type { Context, JsonObject, Parley, ParleyOptions, Run } from 'parley-bpmn';
import { beforeEach, expect, test } from 'vitest';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { needShared, shared } from '../support/shared.ts';

beforeEach(needShared);

const question = { open: ['harness'], askedOf: { kind: 'person' }, candidates: ['bootstrap', 'cat-harness'] };

function upstream(options: ParleyOptions = {}) {
  const workspace = scratch();
  writeFileSync(join(workspace, 'README.md'), '');
  return parleyWith({ diagrams: [shared('upstream/bootstrap')], workspace, ...options });
}

/** Completes plain tasks, and takes the listed choices and replies in turn, until the run ends. */
async function drive(parley: Parley, started: Run, script: Record<string, (string | null)[]>) {
  const visited = new Set<string>();
  let run = started;
  while (run.status === 'waiting') {
    const { id, kind, element, prompt, process } = run.open[0]!;
    visited.add(process);
    if (prompt) run = await parley.answer(run.id, script[element]!.shift()!);
    else
      run = await parley.complete(run.id, id, kind === 'choice' ? { choice: script[element]!.shift()! } : {});
  }
  expect(Object.values(script).flat()).toEqual([]);
  return { run, visited };
}

test('Process_InitializeHarness installs, through all five diagrams', async () => {
  const A_AskPerson = { input: () => ({ question: 'Is Pages switched on?', askedOf: { kind: 'person' } }) };
  const parley = await upstream({ handlers: { Process_CompleteInitialization: { A_AskPerson } } });
  const { run, visited } = await drive(
    parley,
    await parley.start('Process_InitializeHarness', { input: question }),
    {
      A_Answer: ['either', 'cat-harness', 'done'],
      G_Settled: ['yes'],
      GW_HarnessChosen: ['one'],
      GW_AlreadyInitialized: ['Not yet'],
      GW_InstructionsFound: ['yes'],
      GW_Complete: ['yes', 'yes'],
      GW_NextStep: ['yes', 'no, all checked'],
      GW_StepState: ['needs a person, or could not determine'],
      GW_AllDone: ['yes'],
    },
  );
  expect(visited.size).toBe(5);
  expect(run).toMatchObject({
    end: 'End_Installed',
    output: {
      A_DetermineHarness: {
        end: 'End_Settled',
        output: { A_AskRequestor: { output: { harness: 'cat-harness' } } },
      },
    },
  });
});

test('Process_InitializeHarness fails when nobody answers, two calls down', async () => {
  const parley = await upstream();
  const script = {
    A_Answer: [null],
    G_Settled: ['no, or still open'],
    GW_HarnessChosen: ['none'],
    GW_Complete: ['yes'],
  };
  const { run } = await drive(
    parley,
    await parley.start('Process_InitializeHarness', { input: question }),
    script,
  );
  expect(run.end).toBe('End_Failed');
  const asked = (await parley.journal(run.id)).find((entry) => entry.type === 'asked')!;
  expect(asked.request).toBe('A_DetermineHarness:1/A_AskRequestor:1/A_Answer:1');
  expect(asked.prompt).toMatch(
    /Determine the harness and repositories.*Ask which harness, and where.*Bootstrapping Agent/s,
  );
});

test.for([
  ['cat-harness', 'End_Settled'],
  [null, 'End_Unsettled'],
] as const)('Process_Discussion ends in a conforming record: %s', async ([reply, end]) => {
  type Asked = Context<{ A_AskRequestor: { end: string; output: JsonObject } }>;
  const schema = JSON.parse(readFileSync(shared('spec/discussion.output.schema.json'), 'utf8'));
  const record = ({ data }: Asked) => data.A_AskRequestor.output;
  const parley = await upstream({
    handlers: { Process_Discussion: { End_Settled: record, End_Unsettled: record } },
    judges: {
      Process_Discussion: {
        G_Settled: ({ data }) =>
          (data.A_AskRequestor as { end: string }).end === 'End_Answered' ? 'yes' : 'no, or still open',
      },
    },
    schemas: { Process_Discussion: { records: { End_Settled: schema, End_Unsettled: schema } } },
  });
  const { run } = await drive(parley, await parley.start('Process_Discussion', { input: question }), {
    A_Answer: [reply],
  });
  const ajv = new Ajv({ strict: false });
  addFormats.default(ajv);
  expect([run.end, ajv.validate(schema, run.output)]).toEqual([end, true]);
});

test('requests carry the skills, role and stated preconditions of the harness', async () => {
  const parley = await upstream();
  const run = await parley.start('Process_InitializeHarness');
  expect(run.preconditions?.map(({ kind }) => kind)).toEqual(['stated', 'stated', 'stated', 'checkable']);
  expect(run.open[0]).toMatchObject({
    element: 'A_DetermineWhere',
    lane: 'Bootstrapping Agent',
    role: 'bootstrapping-agent',
    skills: ['discussion', 'human-agent-discussion'],
  });
});
