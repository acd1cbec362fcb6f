import { DmnModdle } from 'dmn-moddle';

type Text =
  | 'id'
  | 'name'
  | 'namespace'
  | 'text'
  | 'href'
  | 'typeRef'
  | 'expressionLanguage'
  | 'hitPolicy'
  | 'aggregation';
type Child =
  | '$parent'
  | 'variable'
  | 'decisionLogic'
  | 'requiredDecision'
  | 'requiredInput'
  | 'inputExpression'
  | 'inputValues'
  | 'outputValues'
  | 'defaultOutputEntry'
  | 'importedValues'
  | 'allowedValues'
  | 'typeConstraint'
  | 'functionItem';
type Children =
  | 'drgElement'
  | 'itemDefinition'
  | 'itemComponent'
  | 'informationRequirement'
  | 'knowledgeRequirement'
  | 'input'
  | 'output'
  | 'rule'
  | 'inputEntry'
  | 'outputEntry';

/** The part of dmn-moddle's elements that Parley reads. */
export interface Element
  extends
    Partial<Record<Text, string>>,
    Partial<Record<Child, Element>>,
    Partial<Record<Children, Element[]>> {
  readonly $type: string;
  readonly isCollection?: boolean;
  readonly $attrs: Readonly<Record<string, string>>;
}

/** DMN 1.5 adds `typeConstraint` to an item definition. */
const since15 = {
  name: 'Since15',
  prefix: 'since15',
  uri: 'urn:parley:dmn-1.5',
  types: [
    {
      name: 'Constrained',
      extends: ['dmn:ItemDefinition'],
      properties: [{ name: 'dmn:typeConstraint', type: 'dmn:UnaryTests', xml: { serialize: 'property' } }],
    },
  ],
};

export const moddle = new DmnModdle({ since15 });
