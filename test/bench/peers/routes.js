// The discussion's diagram as a table, from which both peers build their graph: a step leads to the next,
// a gateway to one of its branches, and an end to nothing.

export const first = 'A_DetermineContext';

export const routes = {
  A_DetermineContext: 'A_DetermineRoles',
  A_DetermineRoles: 'A_DetermineProcess',
  A_DetermineProcess: 'GW_Determined',
  GW_Determined: { yes: 'A_GiveContext', no: 'A_AskUndeterminedFirst' },
  A_AskUndeterminedFirst: 'A_GiveContext',
  A_GiveContext: 'A_LayOutOptions',
  A_LayOutOptions: 'A_Recommend',
  A_Recommend: 'A_PutQuestion',
  A_PutQuestion: 'A_Answer',
  A_Answer: 'GW_WhatCameBack',
  GW_WhatCameBack: {
    'settles it': 'A_RecordAnswer',
    unclear: 'A_FollowUp',
    'no answer': 'GW_DefaultAllowed',
    declined: 'A_RecordUnsettled',
  },
  A_FollowUp: 'A_Answer',
  GW_DefaultAllowed: { yes: 'A_ApplyDefault', no: 'A_RecordUnsettled' },
  A_RecordAnswer: 'GW_WhichQuestion',
  GW_WhichQuestion: {
    "the caller's": 'End_Answered',
    'a precondition: determine again': 'A_DetermineContext',
  },
  A_ApplyDefault: 'End_Defaulted',
  A_RecordUnsettled: 'End_Unsettled',
  End_Answered: undefined,
  End_Defaulted: undefined,
  End_Unsettled: undefined,
};

/** Quicker in V8 than a spread, and what Parley itself uses. */
export const merged = (data, output) => Object.assign({}, data, output);
