export const draft07 = 'http://json-schema.org/draft-07/schema#';

export const party = {
  type: 'object',
  properties: {
    kind: { enum: ['person', 'agent'] },
    id: { type: 'string', description: 'A handle, name or session id, if there is one.' },
  },
  required: ['kind'],
  additionalProperties: false,
} as const;

export const harnessFields = ['harness', 'repositories'] as const;

/** Outermost first, which is the order they are asked in. */
export const preconditions = ['process', 'role', 'context'] as const;

export const repositories = {
  type: 'array',
  items: {
    type: 'object',
    properties: {
      url: { type: 'string', title: 'URL or path' },
      role: { type: 'string', enum: ['read-from', 'written-to'], title: 'Role' },
      note: { type: 'string', title: 'Note' },
    },
    required: ['url', 'role'],
    additionalProperties: false,
  },
} as const;

export const harnessValues = {
  harness: { type: 'string', description: 'The harness that was chosen.' },
  repositories,
} as const;

export const generalValues = {
  id: { type: 'string', description: 'The id of the question, if it had one.' },
  answer: { description: "An option's id, data that conforms to the question's schema, or text." },
  other: { const: true, description: 'The answer is text, and none of the options.' },
  interpreted: {
    type: 'object',
    description: 'A judge took the answer from words that do not plainly give it.',
    properties: { quote: { type: 'string', description: 'The words of the reply that it went by.' } },
    additionalProperties: false,
  },
  recalled: {
    type: 'object',
    description: 'Nobody was asked: the answer is that of a remembered decision.',
    properties: {
      decision: { type: 'string', description: 'Its id.' },
      run: { type: 'string', description: 'The run in which it was answered.' },
      at: { type: 'string', description: 'When it was answered, in UTC.' },
    },
    required: ['decision', 'run', 'at'],
    additionalProperties: false,
  },
} as const;

export const recordFields = {
  outcome: { enum: ['settled', 'unsettled'], description: 'Unsettled is an end like any other.' },
  determinedBy: {
    enum: ['asked', 'assumed'],
    description: "Somebody's word, or a default. Absent when nothing was determined.",
  },
  assumption: { type: 'string', description: 'The default that was applied, and where it is stated.' },
  answeredBy: { ...party, description: 'Who replied last; after silence, who was asked.' },
  exchange: {
    type: 'array',
    description: 'Each message that was put and its reply, oldest first.',
    minItems: 1,
    items: {
      type: 'object',
      properties: {
        asked: { type: 'string', description: 'The whole message.' },
        answered: {
          type: 'string',
          description: 'The reply as typed, with `data` as JSON, or `[declined]`. Absent after silence.',
        },
        at: {
          type: 'string',
          description: 'When the reply came or the deadline passed, in UTC.',
          format: 'date-time',
          pattern: '^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:[0-5]\\d(\\.\\d+)?Z$',
        },
      },
      required: ['asked'],
      additionalProperties: false,
    },
  },
} as const;

/** What every record is, apart from its properties. */
export const recordRules = {
  type: 'object',
  required: ['outcome', 'answeredBy', 'exchange'],
  additionalProperties: false,
  allOf: [
    {
      if: { properties: { determinedBy: { const: 'assumed' } }, required: ['determinedBy'] },
      then: { required: ['assumption'] },
    },
    {
      if: { properties: { outcome: { const: 'unsettled' } }, required: ['outcome'] },
      then: { required: ['stillOpen'] },
    },
  ],
} as const;
