// What becomes of each setting that a modeler can save. The manual's table is made from this one.

import { activitiFamily, type EngineName } from './drawn-for.ts';
import type { ForeignLanguage } from './foreign-language.ts';
import type { StandIn } from './model.ts';

/** A setting as it stands in a file. */
export interface FoundSetting {
  /** An attribute's value, or all the text in an element. */
  readonly text: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  /** The `key` or `name` of each entry, if it is a list. */
  readonly keys: readonly string[];
  /** For an element of the standard's: the engine that its file was drawn for. */
  readonly drawnFor?: EngineName | undefined;
  /** For an expression that was not written as FEEL. */
  readonly language?: ForeignLanguage | undefined;
}

export interface SettingRow {
  readonly engines: readonly (EngineName | 'standard')[];
  /** With spaces between: an `element`, an `@attribute` of one of the standard's, or an `element@attribute`. */
  readonly names: string;
  /** `harmless` would not change a run. `named` gets a warning. */
  readonly fate: 'honoured' | 'harmless' | 'named' | 'refused';
  /** For one that is named or refused, the message. */
  readonly note: string;
  /** The row is only for some uses of the setting. Without this, it is for all that are not empty or "false". */
  readonly only?: { readonly words: string; readonly holds: (found: FoundSetting) => boolean };
  /** Once one of these is bound to the step, nothing is lost, and there is no warning. */
  readonly standIns?: readonly StandIn[];
}

const standard = ['standard'] as const;
const zeebe = ['zeebe'] as const;
const spiff = ['spiff'] as const;
const drools = ['drools'] as const;

const unless = (...values: string[]): SettingRow['only'] => ({
  words: `other than ${values.join(' or ')}`,
  holds: ({ text }) => text !== '' && !values.includes(text),
});
const withText: SettingRow['only'] = { words: 'with text', holds: ({ text }) => text !== '' };
const inOtherLanguage: SettingRow['only'] = {
  words: 'in another language',
  holds: ({ language }) => language?.readsAsFeel === false,
};
const takenForFeel: SettingRow['only'] = {
  words: 'for SpiffWorkflow or jBPM, that could be FEEL',
  holds: ({ language }) => language?.readsAsFeel === true,
};

const neverRun = {
  fate: 'named',
  note: 'it is never run. Bind a handler to the step.',
  standIns: ['handler'],
} as const;
const besidesTheStep = {
  fate: 'named',
  note: 'it is never run. Move what it does into a handler, and delete it from the diagram.',
} as const;
const assignment = {
  fate: 'honoured',
  note: 'as who may do the step.',
} as const;
const retries = {
  fate: 'named',
  note: 'it is ignored. Give the handler, or all of them, a policy with attempts.',
  standIns: ['attempts'],
} as const;
const version = {
  fate: 'named',
  note: 'it is ignored: the version that is loaded runs. Load the one that you mean.',
} as const;
const filter = {
  fate: 'named',
  note: 'it is ignored, so any change to the data can fire the event. Narrow the condition, or bind a judge.',
  standIns: ['judge'],
} as const;

/** Of the rows that have a setting's name, the first that is for its use counts. If none is, it is harmless. */
export const settingTable: readonly SettingRow[] = [
  {
    engines: standard,
    names: 'dataInputAssociation dataOutputAssociation',
    fate: 'honoured',
    note: 'as mappings. One to or from a data store is only a drawing.',
  },
  {
    engines: standard,
    names: 'adHocSubProcess @startQuantity @completionQuantity @parallelMultiple',
    fate: 'honoured',
    note: 'as the standard says. A quantity of 0 is taken for 1.',
  },
  {
    engines: standard,
    names: 'timerEventDefinition compensateEventDefinition',
    fate: 'honoured',
    note: 'also at a start, or beside other definitions.',
  },
  {
    engines: standard,
    names: 'message@name signal@name @errorCode @escalationCode',
    only: { words: 'in JUEL', holds: ({ text }) => /[$#]\{/.test(text) },
    fate: 'named',
    note: 'it is taken as it is written. Write a fixed name, or for all but a signal, FEEL after "=".',
  },
  {
    engines: standard,
    names: 'signal@name',
    only: { words: 'in FEEL', holds: ({ text }) => text.startsWith('=') },
    fate: 'named',
    note: 'it is taken as it is written. Write a fixed name, or use a message.',
  },
  {
    engines: standard,
    names: 'message@name @errorCode @escalationCode',
    fate: 'honoured',
    note: 'also as FEEL.',
  },
  {
    engines: standard,
    names: '@isExecutable @isImmediate @gatewayDirection @implementation performer dataState',
    fate: 'harmless',
    note: 'they only describe.',
  },
  {
    engines: standard,
    names: 'complexGateway',
    fate: 'refused',
    note: 'Use an inclusive gateway with a judge.',
  },
  {
    engines: standard,
    names: 'transaction',
    fate: 'refused',
    note: 'Use a sub-process with error and compensation events.',
  },
  {
    engines: standard,
    names: 'choreography subChoreography callChoreography choreographyTask',
    fate: 'refused',
    note: 'Draw a process for each participant.',
  },
  {
    engines: standard,
    names: 'eventBasedGateway@instantiate',
    fate: 'refused',
    note: 'Draw several start events, not a gateway that starts a process.',
  },
  {
    engines: standard,
    names: 'eventBasedGateway@eventGatewayType',
    only: { words: 'of Parallel', holds: ({ text }) => text === 'Parallel' },
    fate: 'refused',
    note: 'Draw several start events, not a gateway that starts a process.',
  },
  {
    engines: standard,
    names: 'scriptTask@script globalScriptTask@script serviceTask@operationRef sendTask@operationRef',
    ...neverRun,
  },
  {
    engines: standard,
    names: 'conditionExpression condition loopCondition completionCondition',
    only: inOtherLanguage,
    fate: 'named',
    note: 'it is not evaluated, so the run waits for a choice. Bind a judge, or write FEEL after "=", with no language.',
    standIns: ['judge'],
  },
  {
    engines: standard,
    names: 'conditionExpression condition loopCondition completionCondition',
    only: takenForFeel,
    fate: 'named',
    note: 'it is evaluated as FEEL. If it means the same there, put "=" before it; or else bind a judge.',
    standIns: ['judge'],
  },
  {
    engines: standard,
    names: 'loopCardinality',
    only: inOtherLanguage,
    fate: 'named',
    note: 'it is not evaluated, so the run asks for the items. Bind items, or write FEEL after "=", with no language.',
    standIns: ['items'],
  },
  {
    engines: standard,
    names: 'timeCycle',
    only: {
      words: 'with a duration and an end, for Flowable or Activiti',
      holds: ({ text, drawnFor }) => drawnFor === 'flowable' && /^R[^/]*\/P[^/]+\/\d/i.test(text),
    },
    fate: 'named',
    note: 'it counts back from its end, as ISO 8601 says, and not on from now. Leave the end out, and give it a count.',
  },
  {
    engines: standard,
    names: 'multiInstanceLoopCharacteristics@behavior',
    only: unless('All'),
    fate: 'named',
    note: 'no event is thrown as instances complete. Loop a sub-process that throws an escalation or a signal.',
  },
  { engines: standard, names: 'potentialOwner humanPerformer', ...assignment },
  {
    engines: standard,
    names: 'correlationSubscription correlationPropertyRetrievalExpression',
    fate: 'named',
    note: 'messages are not matched by it. Give the message a zeebe:subscription with a correlationKey.',
  },
  {
    engines: standard,
    names: 'participantMultiplicity@maximum',
    only: unless('0', '1'),
    fate: 'named',
    note: 'a pool joins a run only once. Call its process from a multi-instance activity.',
  },
  {
    engines: standard,
    names: 'receiveTask@instantiate',
    fate: 'named',
    note: 'its message starts no run. Draw a message start event.',
  },
  {
    engines: standard,
    names: 'extension@mustUnderstand',
    fate: 'named',
    note: 'Parley knows only the extensions in its manual. Move what this one does into a handler.',
  },

  {
    engines: zeebe,
    names: 'ioMapping script script@expression script@resultVariable',
    fate: 'honoured',
    note: 'as mappings and FEEL.',
  },
  {
    engines: zeebe,
    names:
      'loopCharacteristics loopCharacteristics@inputCollection loopCharacteristics@inputElement loopCharacteristics@outputCollection loopCharacteristics@outputElement',
    fate: 'honoured',
    note: 'as the items and the results of a loop.',
  },
  {
    engines: zeebe,
    names:
      'calledElement calledElement@processId calledElement@propagateAllChildVariables calledElement@propagateAllParentVariables calledDecision calledDecision@decisionId calledDecision@resultVariable',
    fate: 'honoured',
    note: 'a callee may be FEEL.',
  },
  {
    engines: zeebe,
    names: 'subscription subscription@correlationKey',
    fate: 'honoured',
    note: 'a message finds the catch with its key.',
  },
  {
    engines: zeebe,
    names: 'taskDefinition@type',
    only: { words: 'of a connector', holds: ({ text }) => /^io\.camunda[.:]|:\d+$/.test(text) },
    fate: 'named',
    note: 'connectors are never run. Bind a handler to the step.',
    standIns: ['handler'],
  },
  {
    engines: zeebe,
    names: 'taskDefinition taskDefinition@type',
    fate: 'honoured',
    note: 'the job waits for the handler that is bound to its step, or for somebody outside.',
  },
  { engines: zeebe, names: 'taskDefinition@retries', only: unless('0', '1'), ...retries },
  {
    engines: zeebe,
    names: 'taskHeaders',
    only: {
      words: 'with resultVariable, resultExpression or errorExpression',
      holds: ({ keys }) => keys.some((key) => /^(resultVariable|(result|error)Expression)$/.test(key)),
    },
    fate: 'named',
    note: 'they are not applied to the result. Use output mappings, or have the handler return the data or throw a BpmnError, and delete them.',
  },
  {
    engines: zeebe,
    names: 'taskHeaders linkedResources',
    fate: 'named',
    note: 'no worker is given them. Bind a handler to the step.',
    standIns: ['handler'],
  },
  { engines: zeebe, names: 'executionListeners taskListeners', ...besidesTheStep },
  {
    engines: zeebe,
    names:
      'assignmentDefinition assignmentDefinition@assignee assignmentDefinition@candidateUsers assignmentDefinition@candidateGroups',
    ...assignment,
  },
  { engines: zeebe, names: 'conditionalFilter', ...filter },
  {
    engines: zeebe,
    names: 'adHoc adHoc@activeElementsCollection adHoc@outputCollection adHoc@outputElement',
    fate: 'honoured',
    note: 'as the activities and the results of an ad-hoc sub-process.',
  },
  { engines: zeebe, names: 'calledElement@versionTag calledDecision@versionTag', ...version },
  {
    engines: zeebe,
    names: 'calledElement@bindingType calledDecision@bindingType',
    fate: 'harmless',
    note: 'a run keeps the versions that it began with.',
  },
  {
    engines: zeebe,
    names: 'properties',
    only: { words: 'of an inbound connector', holds: ({ keys }) => keys.includes('inbound.type') },
    fate: 'named',
    note: 'connectors are never run. Publish the message from your own code.',
  },
  {
    engines: zeebe,
    names:
      'userTask formDefinition userTaskForm taskSchedule priorityDefinition jobPriorityDefinition agentDefinition versionTag @modelerTemplate @modelerTemplateVersion @modelerTemplateIcon',
    fate: 'harmless',
    note: 'they are for forms, task lists and the modeler.',
  },

  {
    engines: activitiFamily,
    names: '@collection',
    only: { words: 'that is more than a name', holds: ({ text }) => /^[$#]\{(?!\s*[\w.]+\s*\}$)/.test(text) },
    fate: 'named',
    note: 'it is not evaluated, so the run asks for the items. Bind items.',
    standIns: ['items'],
  },
  {
    engines: ['camunda', 'flowable'],
    names: '@collection @elementVariable @decisionRef businessRuleTask@resultVariable',
    fate: 'honoured',
    note: 'for loops and decisions.',
  },
  {
    engines: ['operaton'],
    names: '@collection',
    fate: 'named',
    note: 'it is ignored. Bind items.',
    standIns: ['items'],
  },
  { engines: activitiFamily, names: '@type', only: unless('external', 'external-worker'), ...neverRun },
  {
    engines: activitiFamily,
    names: '@topic',
    fate: 'honoured',
    note: 'an external task waits for the handler that is bound to its step, or for somebody outside.',
  },
  {
    engines: activitiFamily,
    names: '@class @delegateExpression @expression @resultVariable @resultVariableName field connector',
    ...neverRun,
  },
  {
    engines: activitiFamily,
    names: '@resource',
    fate: 'named',
    note: 'it is never run. Bind a handler for a script, or a judge for a condition.',
    standIns: ['handler', 'judge'],
  },
  {
    engines: activitiFamily,
    names: 'executionListener taskListener eventListener errorEventDefinition mapException',
    ...besidesTheStep,
  },
  {
    engines: activitiFamily,
    names: 'inputOutput out',
    fate: 'named',
    note: 'these mappings are ignored. Map the data in a handler, or with zeebe:ioMapping, and delete them.',
  },
  {
    engines: activitiFamily,
    names: 'in',
    only: {
      words: 'that renames or computes',
      holds: ({ attributes: { source, target, sourceExpression } }) =>
        source !== target || Boolean(sourceExpression),
    },
    fate: 'named',
    note: 'these mappings are ignored. Bind an input function to the call.',
    standIns: ['input', 'handler'],
  },
  {
    engines: activitiFamily,
    names: '@variableMappingClass @variableMappingDelegateExpression',
    fate: 'named',
    note: 'it is never run. Bind an input function to the call.',
    standIns: ['input', 'handler'],
  },
  {
    engines: activitiFamily,
    names: '@mapDecisionResult',
    only: unless('singleEntry', 'collectEntries'),
    fate: 'named',
    note: 'it is ignored: the result has the shape that DMN gives it. Read it in that shape, or bind a handler.',
    standIns: ['handler'],
  },
  {
    engines: activitiFamily,
    names:
      '@errorCodeVariable @errorMessageVariable @errorVariableName @escalationCodeVariable @initiator @elementIndexVariable',
    fate: 'named',
    note: "this variable is not set. An error is under its event's id, and a loop has index; pass anything else as data.",
  },
  {
    engines: activitiFamily,
    names: '@skipExpression',
    fate: 'named',
    note: 'it is ignored, so the step is never skipped. Draw a gateway.',
  },
  {
    engines: activitiFamily,
    names: '@endDate @businessCalendarName',
    fate: 'named',
    note: 'it is ignored. Give the cycle a count, or compute the time in FEEL.',
  },
  {
    engines: activitiFamily,
    names: '@terminateAll @terminateMultiInstance',
    fate: 'named',
    note: 'it ends only its own scope. Throw an error, and catch it further out.',
  },
  {
    engines: activitiFamily,
    names: 'formData formProperty',
    fate: 'named',
    note: 'its defaults and rules are ignored. Bind a handler that asks, with wait({ schema }).',
    standIns: ['handler'],
  },
  { engines: activitiFamily, names: 'failedJobRetryTimeCycle', ...retries },
  { engines: activitiFamily, names: '@assignee @candidateUsers @candidateGroups', ...assignment },
  {
    engines: activitiFamily,
    names: '@candidateStarterUsers @candidateStarterGroups potentialStarter',
    fate: 'named',
    note: 'it is not enforced. Say who may start a run in authorize.',
  },
  { engines: activitiFamily, names: '@variableName @variableEvents', ...filter },
  {
    engines: activitiFamily,
    names: '@calledElementVersion @calledElementVersionTag @decisionRefVersion @decisionRefVersionTag',
    ...version,
  },
  {
    engines: activitiFamily,
    names:
      '@async @asyncBefore @asyncAfter @asyncLeave @exclusive @jobPriority @taskPriority @historyTimeToLive @calledElementBinding @decisionRefBinding @calledElementType @inheritVariables @sameDeployment @fallbackToDefaultTenant @autoStoreVariables',
    fate: 'harmless',
    note: 'every step is saved, and a call is given all the data.',
  },
  {
    engines: activitiFamily,
    names:
      'properties localization @formKey @formRef @formRefBinding @formRefVersion @formFieldValidation @dueDate @followUpDate @priority @category @isStartableInTasklist @versionTag @diagramRelationId @modelerTemplate @modelerTemplateVersion',
    fate: 'harmless',
    note: 'they are for forms, task lists and the modeler.',
  },

  { engines: spiff, names: 'preScript postScript', only: withText, ...besidesTheStep },
  { engines: spiff, names: 'serviceTaskOperator', ...neverRun },
  {
    engines: spiff,
    names: 'calledDecisionId',
    fate: 'named',
    note: 'it is ignored. Name the decision with zeebe:calledDecision, or bind a handler.',
    standIns: ['handler'],
  },
  {
    engines: spiff,
    names: 'messagePayload messageVariable payloadExpression variableName processVariableCorrelation',
    fate: 'named',
    note: 'it is ignored: a payload is merged into the data as it is. Use zeebe:ioMapping and zeebe:subscription.',
  },
  {
    engines: spiff,
    names:
      'properties instructionsForEndUser signalButtonLabel allowGuest guestConfirmation unitTests @scriptsOnInstances',
    fate: 'harmless',
    note: 'they are for forms and the modeler.',
  },

  { engines: drools, names: 'onEntry-script onExit-script', only: withText, ...besidesTheStep },
  { engines: drools, names: 'task@taskName @ruleFlowGroup @serviceoperation', ...neverRun },
  {
    engines: drools,
    names: 'sequenceFlow@priority',
    only: unless('1'),
    fate: 'named',
    note: "it is ignored: conditions are tried in the file's order. Make them exclude each other, or bind a judge.",
    standIns: ['judge'],
  },
  {
    engines: drools,
    names: '@waitForCompletion',
    only: unless('true'),
    fate: 'named',
    note: 'a call is always waited for. Put it on a parallel branch.',
  },
  {
    engines: drools,
    names: 'metaData',
    only: {
      words: 'that starts a step',
      holds: ({ attributes, text }) =>
        /^custom(AutoStart|Activation)/.test(attributes.name ?? '') && !/^(false)?$/.test(text),
    },
    fate: 'named',
    note: 'it is ignored. Draw a flow or a conditional event that starts the step.',
  },
  {
    engines: drools,
    names:
      'import global @packageName @version @dtype @taskName @independent @serviceimplementation @serviceinterface @msgref @erefname @esccode @docsurl @boundaryca',
    fate: 'harmless',
    note: 'they serve scripts and the modeler.',
  },
];

/** For a setting in one of those engines' namespaces that no row has. */
export const unknownSetting: Pick<SettingRow, 'fate' | 'note'> = {
  fate: 'named',
  note: 'Parley does not know this setting, and ignores it. If the run depends on it, move what it does into a handler.',
};
