import { expect, test } from 'vitest';
import { command, paste } from '../support/command.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { folderWith, offered, question } from './samples.ts';

const discussion = 'Process_HumanAgentDiscussion';
const call = (id: string) => `<callActivity id="${id}" calledElement="${discussion}"/>`;

async function asked(input: object = question) {
  const { cwd, store } = folderWith({});
  const parley = await parleyWith({ store });
  const { id } = await parley.start(discussion, { input: { ...input } });
  return { parley, id, cli: (name: string, ...args: string[]) => command([name, id, ...args], { cwd }) };
}

test('a printed command is refused once its question has closed, and leaves the next one open', async () => {
  const twice = definitions(process('P', nodes('startEvent', 's'), call('a'), call('b'), flows('s>a>b')));
  const { cwd, store } = folderWith({ 'p.bpmn': twice, 'q.json': question });
  const { stdout } = await command(['start', 'p.bpmn', '--input', 'q.json'], { cwd });
  const printed = offered(stdout, 'answer');
  expect(await paste(printed.replace('REPLY', 'sqlite'), { cwd })).toMatchObject({
    status: 3,
    stderr: 'Recorded as the answer: "SQLite".\n',
  });
  expect(await paste(printed.replace('REPLY', 'postgres'), { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('a:1/A_Answer:1 was already answered'),
  });
  const { runs } = await (await parleyWith({ store })).runs();
  expect(runs).toMatchObject([{ open: [{ id: 'b:1/A_Answer:1' }] }]);
});

test.for([
  ['--silent', 'No answer came to', 'already closed without an answer'],
  ['--decline', 'was declined by the person "release-manager"', 'already declined by the person'],
])('%s is not told as an answer', async ([flag, inJournal, inRefusal]) => {
  const { cli } = await asked();
  expect((await cli('answer', flag!)).stderr).toContain('Nothing was settled.');
  const { stdout } = await cli('journal');
  expect(stdout).toContain(inJournal);
  expect(stdout).not.toMatch(/(completed|answered) by[^\n]*release-manager/i);
  expect((await cli('answer', 'sqlite')).stderr).toContain(inRefusal);
});

test('what came of each reply is told once, on standard error', async () => {
  const { cwd } = folderWith({ 'q.json': { ...question, ifUnsettled: 'I will ask Ops.' } });
  const { stdout, stderr } = await command(['ask', 'q.json', '--replies', '["hm", "hm"]'], { cwd });
  expect(JSON.parse(stdout).outcome).toBe('unsettled');
  expect(stderr.match(/^(> .*|That did not.*|Nothing was.*)$/gm)).toEqual([
    '> hm',
    'That did not settle the question, so there is a follow-up.',
    '> hm',
    'Nothing was settled. I will ask Ops.',
  ]);
});

test('a reply that is not judged yet says so, and the command that judges it says the rest', async () => {
  const { cwd } = folderWith({
    'q.json': question,
    'h.mjs': `export const judges = { ${discussion}: { GW_WhatCameBack: () => ({ choice: 'settles it', output: { answer: 'sqlite' } }) } };`,
  });
  const started = await command(
    ['start', 'discussion', '--input', 'q.json', '--handlers', 'h.mjs', '--json'],
    { cwd },
  );
  const { id } = JSON.parse(started.stdout);
  expect((await command(['answer', id, 'sqlite'], { cwd })).stderr).toContain('still being judged');
  expect((await command(['next', id, '--handlers', 'h.mjs'], { cwd })).stderr).toContain(
    'Recorded as the answer',
  );
});

test('--other and a replies file mark an answer as outside the options', async () => {
  const sent = { text: 'MariaDB', other: true };
  const { parley, id, cli } = await asked({ ...question, other: true });
  expect(await cli('answer', '--other', '--decline')).toMatchObject({ status: 2 });
  await cli('answer', 'MariaDB', '--other');
  expect(await parley.journal(id)).toContainEqual(expect.objectContaining({ output: sent }));
  const { cwd, text } = folderWith({ 'q.json': { ...question, other: true }, 'r.json': [sent] });
  await command(['ask', 'q.json', '--replies', 'r.json', '--journal', 'j.jsonl'], { cwd });
  expect(text('j.jsonl')).toContain(`"output":${JSON.stringify(sent)}`);
});
