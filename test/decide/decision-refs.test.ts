import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { definitions, flow, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { scratch } from '../support/scratch.ts';
import { decision, dmn, literal, table } from './dmn-text.ts';

const risk = (attributes = '', ...rows: string[]) =>
  dmn(decision('Risk', table({ attributes, inputs: ['lines', 'tested'], outputs: ['level'] }, ...rows)));
const rules = risk('', '> 500 | - | "élevé"', '[1..500] | true | "low"');
const ref = (target: string) => `<extensionElements><h:decision ref="${target}"/></extensionElements>`;

const task = (inside: string, attributes = '') =>
  definitions(
    process(
      'P',
      `<startEvent id="s"/><businessRuleTask id="t" ${attributes}>${inside}</businessRuleTask><endEvent id="e"/>`,
      flows('s>t>e'),
    ),
  );
const gateway = (tag = 'exclusiveGateway', attributes = '') =>
  definitions(
    process(
      'P',
      `<startEvent id="s"/><${tag} id="g" ${attributes}>${ref('rules.dmn#Risk')}</${tag}>`,
      nodes('task', 'a b c'),
      flows('s>g>c'),
      flow('g', 'a', { name: 'Élevé' }),
      flow('g', 'b', { name: 'Low' }),
    ),
  );
const load = (diagram: string, decisions: string | Uint8Array = rules, options = {}) =>
  parleyWith({
    diagrams: [join(scratch({ 'p.bpmn': diagram, 'rules.dmn': decisions }), 'p.bpmn')],
    ...options,
  });
const input = { lines: 900, tested: true };

describe('a business rule task', () => {
  test.each([
    ['decision ref', task(ref('rules.dmn#Risk')), { level: 'élevé', t: 'élevé' }],
    [
      'zeebe:calledDecision',
      task(
        '<extensionElements><z:calledDecision xmlns:z="http://camunda.org/schema/zeebe/1.0" decisionId="Risk" resultVariable="risk"/></extensionElements>',
      ),
      { risk: 'élevé' },
    ],
    [
      'camunda:decisionRef',
      task('', 'xmlns:c="http://camunda.org/schema/1.0/bpmn" c:decisionRef="Risk" c:resultVariable="risk"'),
      { risk: 'élevé' },
    ],
  ])('by %s', async (_, diagram, added) => {
    const parley = await load(diagram);
    const run = await parley.start('P', { input });
    expect(run.output).toEqual({ ...input, ...added });
    expect(await parley.journal(run.id)).toContainEqual(
      expect.objectContaining({ resolver: 'engine', reason: 'Matched r1.' }),
    );
  });

  test.each([
    ['a byte-order mark', Buffer.from(`\uFEFF${rules}`)],
    ['UTF-16', Buffer.from(`\uFEFF${rules.replace('UTF-8', 'UTF-16')}`, 'utf16le')],
    ['declared Latin-1', Buffer.from(rules.replace('UTF-8', 'ISO-8859-1'), 'latin1')],
    ['blank lines first', `\r\n\r\n${rules}`],
  ])('reads a table saved with %s', async (_, bytes) => {
    const run = await (await load(task(ref('rules.dmn#Risk')), bytes)).start('P', { input });
    expect(run.output).toMatchObject({ level: 'élevé' });
  });

  test('a missing fact is an incident that names both files', async () => {
    const run = await (await load(task(ref('rules.dmn#Risk')))).start('P', { input: { lines: 1 } });
    expect(run.error).toMatchObject({ code: 'DECISION_FAILED', element: 't' });
    expect(run.error!.message).toMatch(/p\.bpmn:\d+ t: .*rules\.dmn:\d+ Risk: .* the data has no "tested"/);
  });

  test('decides once for each instance', async () => {
    const loop =
      '<multiInstanceLoopCharacteristics><loopCardinality xsi:type="tFormalExpression">= sizes</loopCardinality></multiInstanceLoopCharacteristics>';
    const parley = await load(task(ref('rules.dmn#Risk') + loop), rules.replace('>lines<', '>item<'));
    const run = await parley.start('P', { input: { sizes: [1, 900, 0], tested: true } });
    expect(run.output).toMatchObject({ t: ['low', 'élevé', null] });
  });

  test('a handler stands in for the decision', async () => {
    const parley = await load(task(ref('absent.dmn#Risk')), rules, {
      handlers: { P: { t: () => ({ level: 'none' }) } },
    });
    expect((await parley.start('P')).output).toEqual({ level: 'none' });
  });

  test('a result has to fit its type, except in a run of format 1', async () => {
    const diagram = task(ref('rules.dmn#D')).replace(flows('s>t>e'), `<task id="w"/>${flows('s>w>t>e')}`);
    const parley = await load(
      diagram,
      dmn(decision('D', `<variable name="D" typeRef="string"/>${literal('5')}`)),
    );
    const [today, earlier] = [await parley.start('P'), await startInFirstFormat(parley, 'w')];
    expect((await parley.complete(today.id, 'w')).error).toMatchObject({
      code: 'DECISION_FAILED',
      element: 't',
    });
    expect((await parley.complete(earlier.id, 'w')).output).toEqual({ t: 5 });
  });

  test('a run keeps the table that it began with', async () => {
    const diagram = definitions(
      process(
        'P',
        `<startEvent id="s"/><task id="w"/><businessRuleTask id="t">${ref('rules.dmn#Risk')}</businessRuleTask><endEvent id="e"/>`,
        flows('s>w>t>e'),
      ),
    );
    const folder = scratch({ 'p.bpmn': diagram, 'rules.dmn': rules });
    const options = { diagrams: [folder], store: join(folder, 'runs.db') };
    const { id } = await (await parleyWith(options)).start('P', { input });
    writeFileSync(join(folder, 'rules.dmn'), rules.replace('élevé', 'edited'));
    expect((await (await parleyWith(options)).complete(id, 'w')).output).toMatchObject({ level: 'élevé' });
  });
});

describe('a gateway', () => {
  test('takes the flow that the result names', async () => {
    expect((await (await load(gateway())).start('P', { input })).open).toMatchObject([{ element: 'a' }]);
  });

  test('takes every flow named, if it is inclusive', async () => {
    const parley = await load(
      gateway('inclusiveGateway'),
      risk('hitPolicy="COLLECT"', '- | - | "low"', '- | true | "c"'),
    );
    const { open } = await parley.start('P', { input });
    expect(open.map(({ element }) => element).sort()).toEqual(['b', 'c']);
  });

  test('takes the default flow when no rule matches, and stops without one', async () => {
    const unmatched = { input: { lines: 1, tested: false } };
    expect(
      (await (await load(gateway('exclusiveGateway', 'default="g_c"'))).start('P', unmatched)).open,
    ).toMatchObject([{ element: 'c' }]);
    expect((await (await load(gateway())).start('P', unmatched)).error?.message).toContain(
      'no rule of Risk names a flow',
    );
  });

  test('stops at a result that names no flow, even with a default flow', async () => {
    const parley = await load(gateway('exclusiveGateway', 'default="g_c"'), risk('', '- | - | "lwo"'));
    expect((await parley.start('P', { input })).error?.message).toContain('Did you mean "Low"?');
  });

  test('waits for the facts that the data lacks, and takes no choice in their place', async () => {
    const parley = await load(gateway());
    const { id, open } = await parley.start('P', { input: { lines: 20 } });
    expect(open).toMatchObject([{ kind: 'choice', element: 'g', facts: ['lines', 'tested'] }]);
    await expect(parley.complete(id, 'g', { choice: 'Low' })).rejects.toMatchObject({
      code: 'INVALID_CHOICE',
    });
    await expect(parley.complete(id, 'g', { output: { tested: 'yes' } })).rejects.toMatchObject({
      code: 'DECISION_FAILED',
    });
    await expect(parley.complete(id, 'g', { output: { tsted: true } })).rejects.toThrow(
      'Did you mean "tsted"?',
    );
    expect((await parley.complete(id, 'g', { output: { tested: true } })).open).toMatchObject([
      { element: 'b' },
    ]);
    expect(await parley.journal(id)).toContainEqual(
      expect.objectContaining({ facts: { tested: true }, choice: ['g_b'] }),
    );
  });

  test('sees the item of the multi-instance sub-process that it is in', async () => {
    const loop =
      '<multiInstanceLoopCharacteristics><loopCardinality xsi:type="tFormalExpression">= sizes</loopCardinality></multiInstanceLoopCharacteristics>';
    const diagram = gateway()
      .replace(
        '<process id="P">',
        `$&<startEvent id="top"/>${flows('top>each')}<subProcess id="each">${loop}`,
      )
      .replace('</process>', '</subProcess>$&');
    const parley = await load(diagram, rules.replace('>lines<', '>item<'));
    const run = await parley.start('P', { input: { sizes: [900, 1], tested: true } });
    expect(run.open.map(({ element }) => element).sort()).toEqual(['a', 'b']);
  });
});

describe('a decision that cannot be run', () => {
  const typed = `<variable name="Bad" typeRef="T"/>${literal('1')}`;
  const faults = [
    ['a boxed "context"', decision('Bad', '<context/>')],
    ['a boxed "for"', decision('Bad', '<for><in/></for>')],
    ['the decision is empty', decision('Bad', '')],
    ['to be FEEL', decision('Bad', literal('1 +'))],
    ['requires itself', decision('Bad', literal('1'), { requires: ['Bad'] })],
    ['<rul> cannot be read', decision('Bad', table({ inputs: [] }, '1').replaceAll('rule', 'rul'))],
    ['"hitpolicy"', decision('Bad', table({ attributes: 'hitpolicy="FIRST"', inputs: [] }))],
    [
      '<typeRf/> cannot be read',
      `<itemDefinition name="T"><typeRf/></itemDefinition>${decision('Bad', typed)}`,
    ],
    [
      'knowledge model',
      `<businessKnowledgeModel id="K" name="K"><encapsulatedLogic><filter/></encapsulatedLogic></businessKnowledgeModel>
      ${decision('Bad', `<knowledgeRequirement/>${literal('K()')}`)}`,
    ],
  ];

  test.each(faults)('refuses only what needs it: %s', async (why, bad) => {
    const above = decision('Above', literal('Bad'), { requires: ['Bad'] });
    const lines = rules.replace('<decision ', () => `${bad}${above}<decision `);
    for (const file of [lines, lines.replaceAll('\n', '')]) {
      const run = await (await load(task(ref('rules.dmn#Risk')), file)).start('P', { input });
      expect(run.output).toMatchObject({ level: 'élevé' });
      for (const id of ['Bad', 'Above']) {
        await expect(
          load(task(ref(`rules.dmn#${id}`)), file, { missingCalls: 'wait' }),
        ).rejects.toMatchObject({
          message: expect.stringContaining(why),
          details: { file: expect.stringMatching(/rules\.dmn$/) },
        });
      }
    }
  });
});

describe("with missingCalls: 'wait'", () => {
  const wait = { missingCalls: 'wait' };

  test.each(['absent.dmn#Risk', 'rules.dmn#Other', '#Other'])(
    'a task waits for want of %s',
    async (target) => {
      const parley = await load(task(ref(target)), rules, wait);
      const { id, open } = await parley.start('P', { input });
      expect(open).toMatchObject([{ kind: 'task', element: 't' }]);
      expect((await parley.complete(id, 't', { output: { level: 'low' } })).output).toMatchObject({
        level: 'low',
      });
    },
  );

  test('a gateway waits for a choice, whatever conditions its flows have', async () => {
    const condition = '<conditionExpression xsi:type="tFormalExpression">= true</conditionExpression>';
    const diagram = gateway('inclusiveGateway').replace(
      /(<sequenceFlow id="g_a"[^>]*?)\/?>(<\/sequenceFlow>)?/,
      `$1>${condition}</sequenceFlow>`,
    );
    expect(diagram).toContain(condition);
    const parley = await load(diagram, dmn(), wait);
    const { id, open } = await parley.start('P', { input });
    expect(open).toMatchObject([{ kind: 'choice', element: 'g' }]);
    expect((await parley.complete(id, 'g', { choice: 'Low' })).open).toMatchObject([{ element: 'b' }]);
  });

  test('check says so', async () => {
    const folder = scratch({ 'p.bpmn': task(ref('absent.dmn#Risk')) });
    const { stdout, status } = await command(['check', folder, '--missing-calls', 'wait']);
    expect(stdout).toContain('the decision "Risk" is not loaded, so a run will wait here');
    expect(status).toBe(0);
  });

  test('two decisions of one id are still refused', async () => {
    const folder = scratch({ 'p.bpmn': task(ref('#Risk')), 'a.dmn': rules, 'b.dmn': rules });
    await expect(parleyWith({ diagrams: [folder], missingCalls: 'wait' })).rejects.toThrow('found 2');
  });
});

describe('where a decision ref may read', () => {
  const loadRef = (target: string) => {
    const folder = scratch({
      'flows/sub/p.bpmn': task(ref(`${target}#Risk`)),
      'flows/tables/my rules.dmn': rules,
      'flows-private/rules.dmn': rules,
    });
    symlinkSync(join(folder, 'flows-private/rules.dmn'), join(folder, 'flows/sub/link'));
    symlinkSync(join(folder, 'flows-private'), join(folder, 'flows/sub/door'));
    return parleyWith({ diagrams: [join(folder, 'flows')] });
  };

  test('anywhere in a folder that was named', async () => {
    expect((await (await loadRef('../tables/my rules.dmn')).start('P', { input })).status).toBe('ended');
  });

  test.each(['../../flows-private/rules.dmn', 'link', 'door/rules.dmn', 'absent.dmn'])(
    'not %s',
    async (target) => {
      await expect(loadRef(target)).rejects.toMatchObject({
        code: 'INVALID_DIAGRAM',
        message: expect.stringContaining('inside the folders of the diagrams'),
      });
    },
  );

  test('not by an absolute path', async () => {
    const outside = join(scratch({ 'rules.dmn': rules }), 'rules.dmn');
    await expect(loadRef(outside)).rejects.toThrow('inside the folders of the diagrams');
  });

  test('a misspelt id is refused at load', async () => {
    await expect(load(task(ref('rules.dmn#Riks')))).rejects.toThrow('Did you mean "Risk"?');
  });
});
