import type { Rules } from '../api/rules.ts';

/** The format of a new run. */
export const journalFormat = 2;

/** The only place that tells formats apart by their number. */
const rulesByFormat: ReadonlyMap<number, Rules> = new Map([
  [
    1,
    {
      takesRepliesLiterally: true,
      hasTodaysWording: false,
      keepsTimeZones: false,
      tellsLanguages: false,
      checksDecisionTypes: false,
      keepsMainEnd: false,
      waitsForIncidents: false,
      barsOutsiders: false,
      compensationIsFinal: false,
      mapsData: false,
      keepsOwnData: false,
      renewsFacts: false,
      enforcesOutcomes: false,
      awaitsQuestion: false,
      keepsDecisionOutputs: false,
      correlatesMessages: false,
      remembers: false,
      honoursAssignments: false,
      isIndexed: false,
    },
  ],
  [
    2,
    {
      takesRepliesLiterally: false,
      hasTodaysWording: true,
      keepsTimeZones: true,
      tellsLanguages: true,
      checksDecisionTypes: true,
      keepsMainEnd: true,
      waitsForIncidents: true,
      barsOutsiders: true,
      compensationIsFinal: true,
      mapsData: true,
      keepsOwnData: true,
      renewsFacts: true,
      enforcesOutcomes: true,
      awaitsQuestion: true,
      keepsDecisionOutputs: true,
      correlatesMessages: true,
      remembers: true,
      honoursAssignments: true,
      isIndexed: true,
    },
  ],
]);

/** Newest first. */
export const journalFormats: readonly number[] = [...rulesByFormat.keys()].reverse();

/** Assumed where no number is stored: the snapshots of format 1 have none. */
export const firstFormat = 1;

export function rulesOf(format: number): Rules {
  return rulesByFormat.get(format) ?? rulesByFormat.get(firstFormat)!;
}

/** Those of a new run, by which today's files are read. */
export const todaysRules = rulesOf(journalFormat);
