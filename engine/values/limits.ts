/** Limits that a user can raise or lower; see docs/reference/limits.md. */
export interface Limits {
  /** Elements that a run may pass without waiting for anybody. */
  readonly steps: number;
  readonly callDepth: number;
  /** Instances of one multi-instance activity. */
  readonly instances: number;
  /** Characters in an answer or a message that comes from outside. */
  readonly replySize: number;
  /** Finished runs that the memory store keeps, apart from those started with a key. */
  readonly finishedRunsInMemory: number;
}

export const defaultLimits: Limits = {
  steps: 100_000,
  callDepth: 200,
  instances: 10_000,
  replySize: 1_000_000,
  finishedRunsInMemory: 1_000,
};

export const maxFileBytes = 16 * 1024 * 1024;
export const maxXmlDepth = 200;
export const maxXmlLines = 1_000_000;
/** Elements and attributes, without those of the layout. */
export const maxXmlParts = 500_000;
export const maxIdLength = 1_000;
/** Of a timer's duration, date, cycle or cron, in characters. */
export const maxTimerLength = 1_000;
/** Pairs of an element that sends a message and one that catches it. */
export const maxMessageRoutes = 1_000_000;
/** An activity's `startQuantity` or `completionQuantity`. */
export const maxQuantity = 100;
export const maxEventDefinitions = 100;
export const maxCorrelationKeyLength = 32_768;
export const maxJsonDepth = 100;
export const maxJsonValues = 1_000_000;
/** Of a process instance's data, which is put together from many values. */
export const maxDataCharacters = 100_000_000;
export const maxDataDepth = 2_500;

/** Of a note, a reason or an error's message. The journal keeps only so much of a longer one. */
export const maxRemarkLength = 100_000;
/** Of a journal that has to be in memory all at once, to be forked or migrated. */
export const maxJournalCharacters = 500_000_000;
/** Of a tool call as it is shown for approval. It is never cut short. */
export const maxToolCallCharacters = 1_000_000;

/** Of a journal or a source in a folder that runs are copied to. */
export const maxFolderFileBytes = 100 * 1024 * 1024;

export const maxFeelLength = 10_000;
/** Of nested expressions, of function calls, and of decisions that require one another. */
export const maxFeelDepth = 300;
/** What one evaluation may build, in rough bytes. */
export const maxFeelSize = 32 * 1024 * 1024;
export const maxFeelMilliseconds = 1_000;
