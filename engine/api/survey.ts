import type { Parley } from './parley.ts';

/** What `parley entries` needs of the bundled process `decision-entry`. */
export type SurveyEntries = (
  parley: Parley,
  folder: string,
  common: string | undefined,
  onProgress: (done: number, total: number) => void,
) => Promise<{
  readonly files: readonly string[];
  readonly findings: readonly { readonly file: string; readonly message: string }[];
  readonly page: () => Promise<string>;
}>;
