import { serves, type Ballot } from '../api/bundle.ts';
import type { Engine } from '../api/engine.ts';
import type { Entry, Resolved, Started } from '../api/entry.ts';
import type { Sequel } from '../api/run.ts';
import { migratedHeader } from '../journal/migrations.ts';
import { RequestHistory, type Closing } from '../journal/request-history.ts';
import { callOfPath, elementIn, isComputation, pathIn } from '../journal/request-id.ts';
import { isObject, type Json } from '../values/json.ts';
import type { Question } from '../values/question.ts';
import { recordedText } from './request-text.ts';

const sentences = {
  followUp: 'That did not settle the question, so there is a follow-up.',
  furtherQuestion: 'Nothing is settled yet: there is a further question.',
  pending: 'Nothing is settled yet: what came back is still being judged.',
  incident: 'Nothing is settled yet: a step went wrong, and the run has to be retried. No reply is lost.',
  stopped: 'Nothing was settled: the process that asked was stopped first.',
};

/** A question that has closed, and what is known so far of what followed. */
interface Trail {
  readonly request: string;
  readonly question: Question;
  readonly how: Closing['how'];
  /** The entry that closed it, and the latest that bears on it. */
  readonly closedIn: number;
  seq: number;
  end?: 'followUp' | 'furtherQuestion' | 'recorded' | { readonly record: Json };
  /** The question that was put next. */
  next?: string;
  /** A step of its instance has been withdrawn, or has failed, since. */
  isCutShort?: boolean;
}

/** An instance that has called others which asked: their records in the order of their writing, and its own. */
interface CallingInstance {
  readonly calls: Json[];
  end?: { readonly record: Json };
  /** The entry that has its own record. */
  endedIn?: number;
}

const callerOf = (request: string): string => pathIn(callOfPath(pathIn(request)));

/**
 * Finds the sequels in one run's journal, which may be added to as it grows. Each question that closes
 * starts a trail in its process instance. The trail ends when that instance asks again or writes its
 * record; until then, the instance's open requests say why nothing is settled yet.
 */
export class SequelIndex {
  readonly requests = new RequestHistory();
  readonly #engine: Engine;
  readonly #trails = new Map<string, Trail>();
  /** By instance: the trails that have no end yet. */
  readonly #unended = new Map<string, Trail[]>();
  readonly #callers = new Map<string, CallingInstance>();
  #header: Started | undefined;
  #hasEnded = false;

  constructor(engine: Engine, journal: readonly Entry[] = []) {
    this.#engine = engine;
    for (const entry of journal) this.add(entry);
  }

  add(entry: Entry): void {
    this.requests.add(entry);
    if (entry.type === 'started') this.#header = entry;
    else if (entry.type === 'migrated') this.#header = migratedHeader(this.#header!, [entry]);
    else if (entry.type === 'finished') this.#finish(entry);
    else if ('request' in entry) this.#follow(entry);
  }

  /** None for a request that is open, was withdrawn or failed, or is no question. */
  async of(request: string): Promise<Sequel | undefined> {
    const trail = this.#trails.get(request);
    return trail && this.#tell(trail);
  }

  /** Those with news after entry `seq`, without any whose next question has been dealt with too. */
  async since(seq: number): Promise<Sequel[]> {
    const trails = [...this.#trails.values()].filter(
      (trail) => trail.seq > seq && (trail.next === undefined || !this.#trails.has(trail.next)),
    );
    const sequels = await Promise.all(trails.map((trail) => this.#tell(trail)));
    return sequels.filter((sequel) => sequel.seq > seq);
  }

  /** Whether it was a vote in a poll that is still open, so that its sequel will say more later. */
  async awaitsPoll(request: string): Promise<boolean> {
    return this.#trails.has(request) && (await this.#isVote(request)) && this.#isOpen(callerOf(request));
  }

  /**
   * What was settled or left unsettled, each at the entry where that happened. Every vote's sequel comes to tell
   * how its poll ended, so a poll has only that of its last vote, at the poll's end.
   */
  async outcomes(): Promise<Sequel[]> {
    const outcomes = new Map<string, Sequel>();
    for (const sequel of (await this.since(0)).toSorted((one, other) => one.seq - other.seq)) {
      const { kind, request } = sequel;
      if (kind !== 'settled' && kind !== 'unsettled') continue;
      const poll = (await this.#isVote(request)) ? callerOf(request) : undefined;
      const seq = poll === undefined ? sequel.seq : this.#callers.get(poll)?.endedIn;
      if (seq !== undefined) outcomes.set(poll ?? request, { ...sequel, seq });
    }
    return [...outcomes.values()];
  }

  async #isVote(request: string): Promise<boolean> {
    const { caller } = (await this.#engine.locatorFor(this.#header!))(request);
    return this.#engine.bundles.some((each) => each.polling && serves(each, caller));
  }

  #isOpen(instance: string): boolean {
    return [...this.requests.open.keys()].some((id) => id.startsWith(instance));
  }

  #follow(entry: Entry & { readonly request: string }): void {
    const { request, seq } = entry;
    const instance = pathIn(request);
    const closing = this.requests.closingOf(entry);
    const isIncident = entry.type === 'faulted' && entry.retryAt === undefined;
    const unended = this.#unended.get(instance) ?? [];
    const isCutShort = closing?.how === 'withdrawn' || closing?.how === 'failed';
    if (isIncident || isCutShort) {
      // A process that gives receipts puts one question at a time, so what follows is about the latest.
      const latest = unended.at(-1);
      if (latest) Object.assign(latest, { seq, isCutShort });
      return;
    }
    const question = closing && this.requests.questionOf(request);
    if (question) {
      const trail = { request, question, how: closing.how, closedIn: seq, seq };
      this.#trails.set(request, trail);
      this.#unended.set(instance, unended);
      unended.push(trail);
    } else if (entry.type === 'asked') {
      for (const trail of unended) {
        const isFollowUp = entry.card?.isFollowUp && elementIn(trail.request) === elementIn(request);
        Object.assign(trail, { seq, next: request, end: isFollowUp ? 'followUp' : 'furtherQuestion' });
      }
      this.#unended.delete(instance);
    } else if (entry.type === 'resolved' && !isComputation(request)) {
      const latest = unended.at(-1);
      const isRecord = this.requests.purposeOf(request) === 'record';
      if (isRecord && isObject(entry.output)) this.#keepRecord(entry, entry.output, latest !== undefined);
      // If the step that asked is passed again without asking, the record is about some other reply.
      if (!latest || (!isRecord && elementIn(latest.request) !== elementIn(request))) return;
      latest.end = isRecord && isObject(entry.output) ? { record: entry.output } : 'recorded';
      latest.seq = seq;
      this.#unended.delete(instance);
    }
  }

  #keepRecord({ request, seq }: Entry & Resolved, record: Json, hasAsked: boolean): void {
    const own = this.#callers.get(pathIn(request));
    if (own) [own.end, own.endedIn] = [{ record }, seq];
    if (!hasAsked || pathIn(request) === '') return;
    const caller = this.#callers.get(callerOf(request)) ?? { calls: [] };
    this.#callers.set(callerOf(request), caller);
    caller.calls.push(record);
  }

  #ballotOf({ request, question }: Trail, record: Json): Ballot {
    const path = callerOf(request);
    const { calls, end } = this.#callers.get(path)!;
    const earlier = calls.slice(0, calls.indexOf(record));
    return { record, question, earlier, poll: end ?? (this.#isOpen(path) ? 'open' : 'stopped') };
  }

  #finish({ seq, status }: Entry & { readonly type: 'finished' }): void {
    this.#hasEnded = status === 'ended';
    if (!this.#hasEnded) for (const trails of this.#unended.values()) trails.at(-1)!.seq = seq;
  }

  async #tell(trail: Trail): Promise<Sequel> {
    const { request, question, how, seq, end } = trail;
    if (end === 'followUp') return { request, seq, kind: end, text: sentences[end] };
    const { process, node, caller } = (await this.#engine.locatorFor(this.#header!))(request);
    const bundle = node && this.#engine.bundles.find((each) => serves(each, process));
    const found = bundle?.receipt ? (end ?? this.#progressOf(trail)) : 'recorded';
    if (found === 'recorded')
      return { request, seq: bundle?.receipt ? seq : trail.closedIn, kind: found, text: recordedText(how) };
    if (typeof found === 'string') return { request, seq, kind: found, text: sentences[found] };
    const polling = this.#engine.bundles.find((each) => serves(each, caller))?.polling;
    if (polling) return { request, seq, ...polling.receipt(this.#ballotOf(trail, found.record)) };
    const { isSettled, text } = bundle!.receipt!(found.record, question);
    return { request, seq, kind: isSettled ? 'settled' : 'unsettled', text };
  }

  /** How far an instance is that has neither asked again nor written a record. */
  #progressOf({ request, isCutShort }: Trail): 'pending' | 'incident' | 'stopped' | 'recorded' {
    const instance = pathIn(request);
    const open = [...this.requests.open].filter(([id]) => id.startsWith(instance));
    if (open.length > 0) return open.some(([, state]) => state === 'incident') ? 'incident' : 'pending';
    return isCutShort || (this.requests.open.size === 0 && !this.#hasEnded) ? 'stopped' : 'recorded';
  }
}
