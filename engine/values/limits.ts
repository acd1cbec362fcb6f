// The tables of docs/reference/limits.md are made from the values and comments here.

/** Limits that a user can raise or lower. */
export interface Limits {
  /**
   * Elements that a run may pass without waiting for anybody. Each 1,000 characters that a handler returns count as
   * one more, and a retry allows as many again. A run also gets as many again for each 1,000 instances of the largest
   * multi-instance activity that it has run since it last waited, up to `instances`.
   */
  readonly steps: number;
  /** Levels of processes that call one another. */
  readonly callDepth: number;
  /** Instances of one multi-instance activity. */
  readonly instances: number;
  /** Characters in an answer with its `reason`, or in a message that comes from outside. */
  readonly replySize: number;
  /** Finished runs that the memory store keeps, apart from those started with a key. Older ones are forgotten. */
  readonly finishedRunsInMemory: number;
}

export const defaultLimits: Limits = {
  steps: 100_000,
  callDepth: 200,
  instances: 10_000,
  replySize: 1_000_000,
  finishedRunsInMemory: 1_000,
};

/** The size of a diagram, DMN or JSON file, of an input, or of a handler's result. */
export const maxFileBytes = 16 * 1024 * 1024;
/** Levels of nesting in XML. */
export const maxXmlDepth = 200;
/** Lines of a diagram or DMN file. */
export const maxXmlLines = 1_000_000;
/** Elements and attributes of a diagram or DMN file, without those of the layout. */
export const maxXmlParts = 500_000;
/** Characters in an element's id, or in the `id` of `by`. */
export const maxIdLength = 1_000;
/** Characters in a timer's duration, date, cycle or cron. */
export const maxTimerLength = 1_000;
/** Pairs, in one file, of an element that sends a message and one that catches it. */
export const maxMessageRoutes = 1_000_000;
/** An activity's `startQuantity` or `completionQuantity`. */
export const maxQuantity = 100;
/** Definitions of one event. */
export const maxEventDefinitions = 100;
/** Characters in a correlation key. */
export const maxCorrelationKeyLength = 32_768;
/** Levels of nesting in JSON. */
export const maxJsonDepth = 100;
/** Values in a JSON file, an input or a handler's result. */
export const maxJsonValues = 1_000_000;
/** Characters in a process's data, where it passes whole into a call or a record. */
export const maxDataCharacters = 100_000_000;
/** Levels of nesting in that data, which is put together from many values. */
export const maxDataDepth = 2_500;

/** Characters that the journal keeps of a note, a reason or an error's message. A longer one is cut, not refused. */
export const maxRemarkLength = 100_000;
/** Characters in a journal that has to be in memory all at once, to be forked or migrated. */
export const maxJournalCharacters = 500_000_000;
/** Characters in a tool call as it is shown for approval. It is never cut short. */
export const maxToolCallCharacters = 1_000_000;

/** The size of a journal or a source in a folder that runs are copied to. */
export const maxFolderFileBytes = 100 * 1024 * 1024;

/** Characters in a FEEL expression, or in a cell of a decision table. */
export const maxFeelLength = 10_000;
/** Levels of nested expressions, of function calls, and of decisions that require one another. */
export const maxFeelDepth = 300;
/** The rough size of the values that one evaluation of FEEL builds. */
export const maxFeelSize = 32 * 1024 * 1024;
/** Milliseconds that one evaluation of FEEL takes. */
export const maxFeelMilliseconds = 1_000;
