const text = (tag: string, feel: string | undefined) =>
  feel === undefined ? '' : `<${tag}><text><![CDATA[${feel}]]></text></${tag}>`;

/** A DMN file around these elements. */
export const dmn = (...elements: string[]) =>
  `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="defs" name="Rules" namespace="urn:test">
${elements.join('\n')}
</definitions>`;

export const decision = (id: string, logic: string, { name = id, requires = [] as string[] } = {}) =>
  `<decision id="${id}" name="${name}">${requires
    .map((other) => `<informationRequirement><requiredDecision href="#${other}"/></informationRequirement>`)
    .join('')}\n${logic}\n</decision>`;

export const literal = (feel: string) => text('literalExpression', feel);

export interface Columns {
  attributes?: string;
  inputs: (string | { feel: string; allowed?: string; type?: string })[];
  outputs?: (string | { name: string; allowed?: string; fallback?: string })[];
}

/** Each row is its cells with `|` between them. The rules are `r1`, `r2`, …, one to a line. */
export function table({ attributes = '', inputs, outputs = ['out'] }: Columns, ...rows: string[]) {
  const columns = [
    ...inputs.map((input) => {
      const { feel, allowed, type = 'Any' } = typeof input === 'string' ? { feel: input } : input;
      const expression = `<inputExpression typeRef="${type}"><text>${feel}</text></inputExpression>`;
      return `<input>${expression}${text('inputValues', allowed)}</input>`;
    }),
    ...outputs.map((output) => {
      const { name, allowed, fallback } = typeof output === 'string' ? { name: output } : output;
      return `<output name="${name}">${text('outputValues', allowed)}${text('defaultOutputEntry', fallback)}</output>`;
    }),
  ];
  const rules = rows.map((row, at) => {
    const cells = row
      .split('|')
      .map((cell, column) => text(column < inputs.length ? 'inputEntry' : 'outputEntry', cell));
    return `<rule id="r${at + 1}">${cells.join('')}</rule>`;
  });
  return `<decisionTable ${attributes}>${columns.join('')}\n${rules.join('\n')}\n</decisionTable>`;
}
