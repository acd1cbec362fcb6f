import type { Engine } from '../../api/engine.ts';
import type { Entry } from '../../api/entry.ts';
import type { OpenRequest } from '../../api/run.ts';
import { isClosing, type Closing } from '../../journal/request-history.ts';
import { elementIn, stepIn } from '../../journal/request-id.ts';
import { confines } from '../../runtime/actor/origin.ts';
import { nestedIn } from '../../values/json.ts';
import type { PostTo } from '../../values/question.ts';
import { closingText } from '../request-text.ts';
import { SequelIndex } from '../sequel-index.ts';
import { inUtc } from './post-text.ts';
import type { QuestionPost } from './thread.ts';

export interface AskedQuestion {
  readonly entry: Entry & { readonly type: 'asked' };
  /** The `seq` of the question that it follows up, or else its own. */
  readonly first: number;
  /** A remote caller may have chosen its `postTo`. */
  readonly isRemote: boolean;
  /** Today's id of its request. */
  id: string;
  /** The `seq` of its latest reminder. */
  reminded?: number;
  closing?: Closing;
}

/** The questions of one run, and what became of each. It reads only what is new in the journal. */
export class RunQuestions {
  readonly #engine: Engine;
  readonly #run: string;
  readonly #service: keyof PostTo;
  readonly #sequels: SequelIndex;
  readonly #bySeq = new Map<number, AskedQuestion>();
  readonly #latestOfStep = new Map<string, AskedQuestion>();
  readonly #latestOfThread = new Map<number, AskedQuestion>();
  readonly #open = new Map<string, AskedQuestion>();
  /** The texts of a local start, and the places named before any remote caller gave the run data. */
  readonly #local = new Set<unknown>();
  #isConfined = false;
  #requests = new Map<string, OpenRequest>();
  #read = 0;
  #viewed = 0;

  constructor(engine: Engine, run: string, service: keyof PostTo) {
    this.#engine = engine;
    this.#run = run;
    this.#service = service;
    this.#sequels = new SequelIndex(engine);
  }

  /** As they stand now. */
  static async read(engine: Engine, run: string, service: keyof PostTo): Promise<RunQuestions> {
    const questions = new RunQuestions(engine, run, service);
    await questions.catchUp();
    return questions;
  }

  /** One call at a time. */
  async catchUp(): Promise<void> {
    for await (const page of this.#engine.pages(this.#run, this.#read))
      for (const entry of page) this.#add(entry);
    if (this.#viewed === this.#read) return;
    // The view may be ahead of the journal. A question that it lacks is then neither open nor closed, until the next call.
    const { open } = await this.#engine.parley.get(this.#run);
    this.#requests = new Map(open.map((request) => [request.id, request]));
    this.#viewed = this.#read;
  }

  get(seq: number): AskedQuestion {
    return this.#bySeq.get(seq)!;
  }

  /** Those that can be answered now. */
  open(): AskedQuestion[] {
    return [...this.#open.values()].filter((question) => this.requestOf(question));
  }

  /** The one that can be answered now in the thread that this question began. */
  openIn(first: number): AskedQuestion | undefined {
    const latest = this.#latestOfThread.get(first)!;
    return this.requestOf(latest) && latest;
  }

  /** The request as a message shows it, also once it has closed or been passed on. */
  asPosted({ asked, request: id, name, to, passed, candidates }: QuestionPost): OpenRequest {
    const { prompt, options, schema, deadline, form, card, at } = this.get(asked).entry;
    const drawn = { id, kind: 'task', process: '', element: elementIn(id), name, openedAt: at } as const;
    return { ...drawn, ...candidates, prompt, options, schema, deadline, form, card, askedOf: to, passed };
  }

  requestOf({ id, closing }: AskedQuestion): OpenRequest | undefined {
    return closing ? undefined : this.#requests.get(id);
  }

  /** Of a question that has closed. Until it `isFinal`, more may come of the reply. */
  async outcomeOf({ id, closing }: AskedQuestion): Promise<{ text: string; isFinal: boolean }> {
    const sequel = await this.#sequels.of(id);
    // `recorded` adds nothing, except for a vote, which is not shown while others have yet to give theirs.
    const said = sequel && sequel.kind !== 'pending' && sequel.kind !== 'recorded' ? ` ${sequel.text}` : '';
    return {
      text: `${closingText(closing!)} (${inUtc(closing!.at)}).${said}`,
      isFinal:
        sequel?.kind !== 'pending' && sequel?.kind !== 'incident' && !(await this.#sequels.awaitsPoll(id)),
    };
  }

  #add(entry: Entry): void {
    this.#read = entry.seq;
    this.#sequels.add(entry);
    this.#isConfined ||= confines(entry);
    if (entry.type === 'started' && !this.#isConfined) {
      for (const value of nestedIn(entry.input)) if (typeof value === 'string') this.#local.add(value);
    } else if (entry.type === 'asked') {
      this.#ask(entry);
    } else if (entry.type === 'reminded') {
      const question = this.#open.get(entry.request);
      if (question) question.reminded = entry.seq;
    } else if (isClosing(entry)) {
      const question = this.#open.get(entry.request);
      if (question) question.closing = this.#sequels.requests.closingOf(entry);
      this.#open.delete(entry.request);
    } else if (entry.type === 'finished') {
      for (const question of this.#open.values()) question.closing = { how: 'withdrawn', at: entry.at };
      this.#open.clear();
    } else if (entry.type === 'migrated') {
      const open = [...this.#open.values()];
      this.#open.clear();
      for (const question of open) {
        question.id = entry.formerIds[question.entry.request] ?? entry.formerIds[question.id] ?? question.id;
        this.#open.set(question.id, question);
        this.#latestOfStep.set(stepIn(question.id), question);
      }
    }
  }

  #ask(entry: AskedQuestion['entry']): void {
    const { request: id, seq, card, postTo } = entry;
    const wanted = postTo?.[this.#service];
    if (!this.#isConfined) this.#local.add(wanted);
    const before = card?.isFollowUp && this.#latestOfStep.get(stepIn(id));
    const question = { entry, id, first: before?.first ?? seq, isRemote: !this.#local.has(wanted) };
    this.#bySeq.set(seq, question);
    this.#latestOfThread.set(question.first, question);
    this.#open.set(id, question);
    this.#latestOfStep.set(stepIn(id), question);
  }
}
