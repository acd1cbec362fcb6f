/**
 * What a run does differently by the format that it began in. It keeps these until it ends or is migrated.
 * The fields' comments are the rows of docs/reference/rules.md.
 */
export interface Rules {
  /**
   * The bundled processes take replies literally: a pick has to be exact, any text answers a free question,
   * nothing is read back, and a stated default is applied even if it is hard to undo.
   */
  readonly takesRepliesLiterally: boolean;
  /** A live replay holds the bundled processes to their wording, and to the fields of their records. */
  readonly hasTodaysWording: boolean;
  /**
   * A cycle counts months and days in its start's zone or offset, not in UTC, and a zone that does not exist is
   * refused. Timers take cron and all ISO 8601's forms, and a negative duration fires at once.
   */
  readonly keepsTimeZones: boolean;
  /**
   * A condition that names no language, but is plainly Python, Java, XPath or a template, waits for a choice and is
   * not evaluated as FEEL.
   */
  readonly tellsLanguages: boolean;
  /**
   * A decision's results have to fit their `typeRef`s, and its item definitions are read. Camunda's modeler gives a
   * new output column the type `string`, so look at those that hold something else.
   */
  readonly checksDecisionTypes: boolean;
  /** An end on a path that a non-interrupting event began does not displace the main path's end and record. */
  readonly keepsMainEnd: boolean;
  /** An activity or a scope does not complete while one of its events holds an incident. */
  readonly waitsForIncidents: boolean;
  /** `complete` gets `NOT_OPEN` for a cycle `R0/…`, and for a condition that only the limit on steps has held. */
  readonly barsOutsiders: boolean;
  /** The steps inside a compensation handler are not compensated in their turn, by a later throw. */
  readonly compensationIsFinal: boolean;
  /**
   * Mappings, data associations, scripts, output collections, call settings and an error's FEEL take effect. Of a
   * step with output mappings, only what is mapped enters the data. A `loopDataInputRef` that names no element is
   * read as a variable, and a Camunda 8 loop's `item` and `index` do not hide variables of those names.
   */
  readonly mapsData: boolean;
  /** Each firing of an event keeps its own payload, and each compensation the data of its pass. */
  readonly keepsOwnData: boolean;
  /** A gateway's decision table asks again for a fact that a step gave only on an earlier pass. */
  readonly renewsFacts: boolean;
  /** A step with `adjudication codes` has to give one of them. */
  readonly enforcesOutcomes: boolean;
  /** A call to the discussion that has no question waits for one, and is no incident. */
  readonly awaitsQuestion: boolean;
  /** Where a gateway's decision has several outputs, they enter the data under the gateway's id. */
  readonly keepsDecisionOutputs: boolean;
  /**
   * A message's correlation key is evaluated, as is a name that is FEEL, and `publish` reaches the run. A key that
   * the data lacks is an incident. `send` without a key is refused where catches with different keys wait.
   */
  readonly correlatesMessages: boolean;
  /** The discussion can remember an answer for later runs, and recall one. */
  readonly remembers: boolean;
  /**
   * A step is only for its assignee or candidates, and for the kinds of party that its `fulfilment` names. An
   * assignment that names nobody is an incident.
   */
  readonly honoursAssignments: boolean;
  /** The store has indexed the journal from its beginning, so a late answer need not read all of it. */
  readonly isIndexed: boolean;
}
