import { addDuration, parseDuration } from './iso-time.ts';
import { isObject, type JsonObject, type JsonSchema } from './json.ts';
import type { Party } from './party.ts';

export type Option = {
  readonly id: string;
  readonly label?: string;
  readonly cost?: string;
  readonly hardToUndo?: string | boolean;
};

/** The parts of a prompt, for channels that lay a question out. It says nothing that the prompt does not. */
export type Card = {
  readonly question: string;
  readonly where?: string;
  readonly context?: readonly string[];
  readonly known?: readonly { readonly fact: string; readonly source?: string }[];
  /** The sentence about the recommendation, and the id of the option that it names. */
  readonly recommendation?: string;
  readonly recommended?: string;
  readonly silence?: string;
  /** What the asker will do if nothing is settled, where it has said so. */
  readonly ifUnsettled?: string;
  /**
   * Whether an answer outside the options can settle the question. If so, a channel offers "something else",
   * and sends `{ text, other: true }`. If false, it offers none. Left out, it offers one as plain `{ text }`.
   */
  readonly other?: boolean;
  readonly moreQuestions?: number;
  /** It asks again, more narrowly, what this step asked last. A link to that question opens this one too. */
  readonly isFollowUp?: true;
};

/** Where a channel puts a question, in place of its usual place. */
export type PostTo = {
  /** An issue or pull request: `OWNER/REPO#N`. */
  readonly github?: string;
  /** A channel. */
  readonly slack?: string;
};

/** Owner, repository and number. Neither name can be `.` or `..`, which would change the path of a URL. */
export const githubPlace = /^([\w-]+)\/(?!\.\.?#)([\w.-]+)#([1-9]\d{0,14})$/;

export function isPostTo(given: unknown): boolean {
  if (!isObject(given)) return false;
  const { github, slack, ...others } = given;
  return (
    Object.keys(others).length === 0 &&
    (github === undefined || (typeof github === 'string' && githubPlace.test(github))) &&
    (slack === undefined || (typeof slack === 'string' && slack.trim() !== ''))
  );
}

/** What `isPostTo` takes, for messages. */
export const postToShape = '{ github?: "OWNER/REPO#N", slack?: "CHANNEL" }';

/** What a handler hands to `wait`. */
export type Question = {
  readonly prompt: string;
  /** Picking one replies `{ text: option.id }`. */
  readonly options?: readonly Option[];
  /** What the output must conform to: a JSON Schema or a Standard Schema. Without one, channels send a `Reply`. */
  readonly schema?: JsonSchema;
  /** An ISO 8601 duration or time. */
  readonly deadline?: string;
  /** The output when the deadline passes; `{ silent: true }` if left out. */
  readonly onDeadline?: JsonObject;
  /** An ISO 8601 duration of a minute or more. Each time that it passes without an answer, there is a `reminder` notice. */
  readonly remindEvery?: string;
  readonly postTo?: PostTo;
  /** An answer from anybody else is journalled and refused. */
  readonly askedOf?: Party;
  /** Take only a `Reply`, and keep it whole under this key of the data, as a `ReceivedReply`. */
  readonly replyAs?: string;
  /** The shape that a reply's `data` should have, so that channels can offer a form. Not enforced. */
  readonly form?: JsonSchema;
  readonly card?: Card;
};

const shortestReminderInterval = 60_000;

/** What `isReminderInterval` takes, for messages. */
export const reminderInterval = 'an ISO 8601 duration of at least one minute, such as "PT4H"';

export function isReminderInterval(given: unknown): boolean {
  const every = typeof given === 'string' ? parseDuration(given) : undefined;
  return every !== undefined && addDuration(0, every) >= shortestReminderInterval;
}

// A handlers module may load its own copy of Parley, so the mark is a registered symbol.
const waitMark: unique symbol = Symbol.for('parley.wait');

export interface Wait {
  readonly [waitMark]: Question;
}

/** Returned by a handler to put a question: the task stays open until somebody answers. */
export function wait(question: Question): Wait {
  // Without a question, the result must still not pass for the step's output.
  return { [waitMark]: question ?? {} };
}

/** The question in a handler's result, if that came from `wait`. */
export function questionIn(result: unknown): Question | undefined {
  return typeof result === 'object' && result !== null ? (result as Partial<Wait>)[waitMark] : undefined;
}
