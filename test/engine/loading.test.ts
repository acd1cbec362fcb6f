import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { openSteps } from '../semantics/suite.ts';
import { definitions, flow, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const P = (...body: string[]) => definitions(process('P', nodes('startEvent', 's'), ...body));

describe('refused at load, by element and line', () => {
  test.each([
    ['<complexGateway id="x"/>', 'UNSUPPORTED_ELEMENT', 'complexGateway is not supported'],
    ['<transaction id="x"/>', 'UNSUPPORTED_ELEMENT', 'transaction is not supported'],
    [
      '<endEvent id="x"><cancelEventDefinition/></endEvent>',
      'UNSUPPORTED_ELEMENT',
      'a cancel endEvent is not supported',
    ],
    [
      '<endEvent id="x"><errorEventDefinition/><terminateEventDefinition/></endEvent>',
      'INVALID_DIAGRAM',
      'at most one error or terminate',
    ],
    ['<eventBasedGateway id="x" instantiate="true"/>', 'UNSUPPORTED_ELEMENT', 'starts a process'],
    ['<task id="x" startQuantity="-1"/>', 'INVALID_DIAGRAM', 'startQuantity to be a whole number'],
    ['<task id="x" startQuantity="two"/>', 'INVALID_DIAGRAM', 'startQuantity to be a whole number'],
    ['<task id="x" completionQuantity="101"/>', 'LIMIT_EXCEEDED', 'at most the limit of 100'],
    ['<sequenceFlow id="x" sourceRef="s" targetRef="gone"/>', 'INVALID_DIAGRAM', 'found "gone"'],
    [
      '<endEvent id="x"><errorEventDefinition errorRef="gone"/></endEvent>',
      'INVALID_DIAGRAM',
      'found "gone"',
    ],
    [
      '<intermediateThrowEvent id="x"><linkEventDefinition name="L"/></intermediateThrowEvent>',
      'INVALID_DIAGRAM',
      'link catch event named "L"',
    ],
    [
      '<intermediateCatchEvent id="x"><timerEventDefinition><timeDuration>2 days</timeDuration></timerEventDefinition></intermediateCatchEvent>',
      'INVALID_DIAGRAM',
      'an ISO 8601 duration',
    ],
    [
      '<boundaryEvent id="x" attachedToRef="s"><errorEventDefinition/></boundaryEvent>',
      'INVALID_DIAGRAM',
      'attached to a task',
    ],
    [`<parallelGateway id="x"/>${flow('x', 's', { when: 'a' })}`, 'INVALID_DIAGRAM', 'no conditions'],
    [`<eventBasedGateway id="x"/><task id="a"/>${flow('x', 'a')}`, 'INVALID_DIAGRAM', 'one leads to a'],
  ])('%s', async (element, code, says) => {
    const error = await parleyOn(P(element)).catch((thrown) => thrown);
    expect(error).toMatchObject({ code, details: { line: 5, element: 'x' } });
    expect(error.message).toMatch(/test\.bpmn:5 x: /);
    expect(error.message).toContain(says);
  });

  test.each([
    ['a misspelt element', P('<tsak id="x"/>'), /:5: .*tsak/],
    ['an id used twice', P('<task id="s"/>'), /:5: .*duplicate ID <s>/],
    [
      'a flag that is neither true nor false',
      P('<task id="a" isForCompensation="yes"/>'),
      /:5: expected isForCompensation to be "true" or "false"/,
    ],
    [
      'an entity',
      P().replace('<definitions', '<!DOCTYPE d [<!ENTITY e "x">]>\n<definitions'),
      /:2: expected no DOCTYPE/,
    ],
    ['deep nesting', P('<subProcess>'.repeat(100_000)), /:5: .*deeper than the limit of 200/],
    ['a cut-off file', P().slice(0, -20), /expected BPMN 2\.0 XML/],
    ['an empty file', '', /the file is empty/],
    ['a file past the limit', ' '.repeat(17 * 2 ** 20), /larger than the limit of 16 MiB/],
  ])('%s', async (_, xml, message) => {
    await expect(parleyOn(xml)).rejects.toThrow(message);
  });

  test('bindings and options that name nothing', async () => {
    const xml = P(nodes('task', 'A_Build'), nodes('exclusiveGateway', 'GW'));
    const step = () => 'x' as never;
    await expect(parleyOn(xml, { handlers: { P: { A_Biuld: step } } })).rejects.toThrow(
      'Did you mean "A_Build"?',
    );
    await expect(parleyOn(xml, { handlers: { P: { GW: step } } })).rejects.toThrow('Bind it under "judges"');
    await expect(parleyOn(xml, { judges: { Q: { GW: step } } })).rejects.toMatchObject({
      code: 'INVALID_BINDING',
    });
    await expect(parleyOn(xml, { handlers: { A_Build: step } as never })).rejects.toThrow(
      'element ids as keys',
    );
    await expect(parleyOn(xml, { schemas: { P: { input: { type: 'text' } } } })).rejects.toMatchObject({
      code: 'INVALID_SCHEMA',
    });
    await expect(parleyOn(xml, { handler: {} } as never)).rejects.toThrow('Did you mean "handlers"?');
    await expect(parleyWith({ diagrams: [scratch({ 'a.bpmn': xml, 'b.bpmn': xml })] })).rejects.toThrow(
      'has this one too',
    );
    await expect(parleyWith({ diagrams: [join(scratch(), 'gone')] })).rejects.toMatchObject({
      code: 'UNREADABLE_FILE',
    });
  });
});

test('a misspelt attribute is not passed over in silence', async () => {
  const lines: string[] = [];
  await parleyOn(P('<exclusiveGateway id="x" defualt="f"/>'), {
    logger: pino({}, { write: (line) => void lines.push(line) }),
  });
  expect(JSON.parse(lines[0]!).msg).toMatch(
    /:5 x: the attribute "defualt" is unknown, and ignored\. Did you mean "default"\?/,
  );
});

describe('diagrams as people save them', () => {
  const clean = definitions(
    `<collaboration id="c"><participant id="p1" processRef="Prüfung.v1"/><participant id="p2" processRef="empty"/></collaboration>`,
    '<process id="empty"/>',
    process(
      'Prüfung.v1',
      '<laneSet><lane id="l" name="Qualité"><flowNodeRef>étape.1</flowNodeRef></lane></laneSet>',
      '<startEvent id="__proto__"/><task id="étape.1" name="Café&#10;  crème"/><task id="constructor"/>',
      '<boundaryEvent id="b" attachedToRef="étape.1" cancelActivity="true"><messageEventDefinition/></boundaryEvent>',
      '<dataObject id="d"/><dataObjectReference id="dr" dataObjectRef="d"/><textAnnotation id="t"><text>a note</text></textAnnotation><group id="g"/>',
      flows('__proto__>étape.1', 'b>constructor'),
    ),
  );
  const declaring = (encoding: string) => clean.replace('UTF-8', encoding);

  test.each<[string, string | Uint8Array]>([
    ['clean', clean],
    ['a byte-order mark and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['blank lines first', `\n\n${clean}`],
    ['UTF-16', Buffer.from(`\ufeff${declaring('UTF-16')}`, 'utf16le')],
    ['UTF-16, big end first', Buffer.from(`\ufeff${declaring('UTF-16')}`, 'utf16le').swap16()],
    ['declared Latin-1', Buffer.from(declaring('ISO-8859-1'), 'latin1')],
    [
      'another prefix',
      clean.replace(/<(\/?)(?=[a-z])/g, '<$1semantic:').replace('xmlns=', 'xmlns:semantic='),
    ],
    ['single quotes and spaces', clean.replace(/ (\w+)="([^"]*)"(?![^<]*\?>)/g, "\n $1 = '$2'")],
    ['flags as digits', clean.replace('"true"', '"1"')],
    [
      'prefixed and padded references',
      clean.replace('attachedToRef="', 'attachedToRef="h:').replace('>étape.1<', '>\n  étape.1\n<'),
    ],
    ['character references', clean.replace('id="étape.1"', 'id="&#233;tape.1"')],
    [
      'vendor extensions',
      clean.replace(
        '<task id="constructor"/>',
        '<task id="constructor" xmlns:v="urn:v" v:colour="red"><extensionElements><v:meta key="a"><v:x/></v:meta></extensionElements></task>',
      ),
    ],
  ])('%s', async (_, content) => {
    const parley = await parleyWith({
      diagrams: [join(scratch({ 'my flow.bpmn': content }), 'my flow.bpmn')],
    });
    const run = await parley.start('Prüfung.v1');
    expect(run.open[0]).toMatchObject({ id: 'étape.1:1', name: 'Café crème', lane: 'Qualité' });
    expect(openSteps(await parley.send(run.id, { message: 'b' }))).toEqual(['constructor']);
  });
});

describe.each(['0.1.0/processes/ns#', 'v0/processes/ns#', 'v0/processes/ns/'])(
  'harness extensions under %s',
  (uri) => {
    const xml = P(
      `<extensionElements><h:precondition id="knows" kind="stated" before="a" text="Knows the words."/>
      <h:precondition id="readme" kind="checkable" check="file-exists" ref="README.md" text="There is a README."/>
      <h:precondition id="plan" kind="checkable" check="file-exists" ref="plan.md" before="b"/></extensionElements>`,
      '<laneSet><lane id="l" name="Author"><extensionElements><h:role ref="author"/></extensionElements><flowNodeRef>a</flowNodeRef></lane></laneSet>',
      '<task id="a"><documentation>Write it.</documentation><extensionElements><h:skill ref="write"/><h:skill ref="spell"/></extensionElements></task><task id="b"/>',
      flows('s>a>b'),
    ).replace('v0/processes/ns#', uri);

    test('appear on requests, and checkable preconditions are enforced', async () => {
      const workspace = scratch();
      const parley = await parleyOn(xml, { workspace });
      const { id, error, open } = await parley.start('P');
      expect([error?.code, open]).toEqual(['PRECONDITION_FAILED', []]);
      writeFileSync(join(workspace, 'README.md'), '');
      expect((await parley.retry(id)).open).toMatchObject([
        {
          lane: 'Author',
          role: 'author',
          skills: ['write', 'spell'],
          documentation: 'Write it.',
          preconditions: [{ kind: 'stated', text: 'Knows the words.' }],
        },
      ]);
      expect((await parley.complete(id, 'a')).error).toMatchObject({
        element: 'b',
        message: expect.stringContaining('"plan.md"'),
      });
    });
  },
);
