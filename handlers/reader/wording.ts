/** What the reader takes from the wording of a question. */
export interface Wording {
  /** Whether it has this word, or these two in a row, with any "a" or "the" between them left out. */
  readonly has: (phrase: string) => boolean;
  /** Whether it uses this word for its subject, in any form. */
  readonly mentions: (word: string) => boolean;
  /** Whether it uses it for what is to be done. */
  readonly proposes: (word: string) => boolean;
  /** Whether it asks how many of this there are. */
  readonly counts: (word: string) => boolean;
  /** What it counts. `unsaid` is "How many do you need?", and `unknown` a question without "how many". */
  readonly unit: 'people' | 'time' | 'things' | 'unsaid' | 'unknown';
  readonly numbers: ReadonlySet<number>;
  /** It is negative, proposes to stop something or has an "or", so "go ahead" could mean either answer. */
  readonly isReversed: boolean;
  /** "Is anything wrong?" */
  readonly asksForTrouble: boolean;
  /** It asks what, which, who and so on, so that yes or no is no answer. */
  readonly isOpenEnded: boolean;
  /** "Which one should I delete?" */
  readonly asksWhatToLose: boolean;
  /** "Would you like a receipt?" */
  readonly isOffer: boolean;
  /** "A table for 2, is that correct?" */
  readonly checksDetails: boolean;
  /** It is about booking or buying something. */
  readonly isArranging: boolean;
}
