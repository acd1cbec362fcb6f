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
