import {
  createParley,
  type CompleteOptions,
  type JsonObject,
  type Parley,
  type ParleyOptions,
  type Run,
} from 'parley-bpmn';
import { expect, type TestContext } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { scratch } from '../support/scratch.ts';

export interface Scenario {
  readonly xml: string;
  readonly files?: Record<string, string>;
  readonly input?: JsonObject;
  /** Tasks whose handler does nothing but keep the data that it is given, in `seen`. */
  readonly looks?: readonly string[];
  play(driver: Driver): Promise<void> | void;
}

/** Moves one run. `between` may put another Parley in place after each move. */
export class Driver {
  run!: Run;
  parley!: Parley;
  readonly seen: JsonObject[] = [];
  readonly clock = manualClock();
  readonly options: ParleyOptions;
  between = async (): Promise<void> => {};
  readonly #scenario: Scenario;

  constructor(scenario: Scenario, options: ParleyOptions = {}) {
    const { xml, files, looks = [] } = (this.#scenario = scenario);
    const look = ({ data }: { data: JsonObject }) => void this.seen.push(data);
    const handlers = { P: Object.fromEntries(looks.map((id) => [id, look])) };
    this.options = {
      diagrams: [scratch({ 'test.bpmn': xml, ...files })],
      clock: this.clock,
      handlers,
      ...options,
    };
  }

  async play(context: TestContext): Promise<void> {
    this.parley = await createParley(this.options);
    context.onTestFinished(() => this.parley.close());
    await this.#move(this.parley.start('P', { input: this.#scenario.input }));
    await this.#scenario.play(this);
  }

  /** The elements of the open tasks and choices. */
  get at(): string[] {
    return this.run.open
      .filter(({ kind }) => kind === 'task' || kind === 'choice')
      .map(({ element }) => element);
  }

  complete(request: string, output?: unknown, more: CompleteOptions = {}) {
    return this.#move(this.parley.complete(this.run.id, request, { output: output as JsonObject, ...more }));
  }

  fail(request: string, code: string, data?: JsonObject) {
    return this.complete(request, undefined, { error: { code, data } });
  }

  send(payload: JsonObject) {
    return this.#move(this.parley.send(this.run.id, { message: 'claim', payload }));
  }

  retry() {
    return this.#move(this.parley.retry(this.run.id));
  }

  async #move(moving: Promise<Run>): Promise<Run> {
    this.run = await moving;
    await this.between();
    const stored = await this.parley.get(this.run.id);
    expect({ ...stored, updatedAt: 0 }).toEqual({ ...this.run, updatedAt: 0 });
    return this.run;
  }
}
