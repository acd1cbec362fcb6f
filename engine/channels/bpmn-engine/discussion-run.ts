import type { Ask } from '../../api/bpmn-engine.ts';
import type { Caller, OpenRequest, RunError } from '../../api/run.ts';
import { emptyState, type Request } from '../../machine/state.ts';
import type { Flow } from '../../model/model.ts';
import { sleepUntil } from '../../present/due-times.ts';
import { acceptInput } from '../../runtime/actor/acceptance.ts';
import { aboutRequest } from '../../runtime/actor/incident.ts';
import { LiveRun } from '../../runtime/actor/live-run.ts';
import { viewRequest } from '../../runtime/actor/request-view.ts';
import { Scheduler } from '../../runtime/actor/scheduler.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import { OfflineJobs } from '../../runtime/offline/offline-jobs.ts';
import { newRunId } from '../../runtime/operations/start.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import { toJson, type Json, type JsonObject } from '../../values/json.ts';
import { takenReply } from './taken-reply.ts';

/** One execution of an element in bpmn-engine. */
export interface Step {
  readonly ask: Ask | undefined;
  /** Aborts when the engine stops or discards the element. */
  readonly signal: AbortSignal;
  readonly onQuestion: (request: OpenRequest) => void;
  readonly onNote: (text: string) => void;
}

export interface Ending {
  readonly end: string;
  readonly output: Json | undefined;
}

export function checkedInput(deployment: Deployment, input: unknown): JsonObject {
  return acceptInput(deployment, deployment.processes[0]!, toJson(input, 'the input', 'INVALID_INPUT'));
}

/**
 * A discussion's data, and the work of its elements, which the runtime's own scheduler does. It keeps in step with
 * bpmn-engine: once an element's flow is known, all else is held until the engine executes the next element.
 */
export class DiscussionRun {
  readonly #run: LiveRun;
  readonly #jobs: OfflineJobs;
  readonly #scheduler: Scheduler;
  /** Flows that bpmn-engine has yet to take. There are several where a gateway only merges. */
  readonly #ahead: Flow[] = [];

  constructor(deployment: Deployment, input: JsonObject, caller: Caller | undefined) {
    const now = deployment.settings.clock.now();
    const state = emptyState(newRunId(now), undefined, now);
    this.#run = new LiveRun(deployment, state, (_, passed) => {
      if ('target' in passed) this.#ahead.push(passed);
    });
    this.#run.append({ type: 'started', run: state.id, input, ...deployment.pinned }, now);
    // The calling process is bpmn-engine's, so it has no token here from which the machine could tell.
    if (caller) Object.assign(state.main!, { callers: Object.freeze([Object.freeze(caller)]) });
    this.#jobs = new OfflineJobs(this.#run);
    this.#scheduler = new Scheduler(this.#run, () => this.#ahead.length > 0);
  }

  /** Does the work of the element that is next. Gives the flow that leaves it, or the record if it is an end. */
  async perform(step: Step): Promise<Flow | Ending> {
    const { state } = this.#run;
    step.signal.addEventListener('abort', () => this.#jobs.abort());
    this.#scheduler.reconsider();
    for (;;) {
      step.signal.throwIfAborted();
      const isAtRest = this.#scheduler.toRest();
      this.#passOnNotes(step);
      if (this.#ahead.length > 0) return this.#ahead.shift()!;
      if (state.outcome?.error) throw errorOf(state.outcome.error);
      if (state.outcome) return { end: state.main!.end!, output: this.#run.view().output };
      const [request] = state.requests.values();
      if (isAtRest) await this.#workOn(request!, step);
    }
  }

  async #workOn(request: Request, step: Step): Promise<void> {
    const { clock } = this.#run.deployment.settings;
    const binding = this.#scheduler.claimable.get(request);
    if (request.incident) throw errorOf(request.incident);
    if (request.question) return this.#ask(request, step);
    if (this.#jobs.has(request)) return this.#jobs.takeNext(request);
    if (binding) {
      this.#scheduler.claimable.delete(request);
      if (this.#scheduler.isReady(request, clock.now())) this.#jobs.launch(request, binding);
    } else if (request.retryAt !== undefined) {
      await sleepUntil(request.retryAt, step.signal, clock);
    } else {
      const message = 'expected a handler or judge for this step, as engineOptions has nobody else to ask.';
      throw new ParleyError('INVALID_BINDING', aboutRequest(request, message));
    }
  }

  /** If the deadline passes first, the scheduler finds the question overdue and records the silence. */
  async #ask(request: Request, step: Step): Promise<void> {
    const { deployment, machine } = this.#run;
    const view = viewRequest(deployment, request);
    step.onQuestion(view);
    const taken = await takenReply({ deployment, request, view, ask: step.ask, signal: step.signal });
    if (taken === undefined) return;
    this.#run.append(taken.move, taken.now);
    this.#scheduler.restedAt = machine.steps;
  }

  /** No journal is kept: of the entries since the last look, only what a handler told the person goes further. */
  #passOnNotes({ onNote }: Step): void {
    for (const entry of this.#run.unsaved.splice(0)) if (entry.type === 'notified') onNote(entry.text);
  }
}

function errorOf({ code, message, process, element }: RunError): ParleyError {
  return new ParleyError(code as ErrorCode, message, { process, element });
}
