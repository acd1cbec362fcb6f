import type { Server } from '@modelcontextprotocol/server';
import type { Engine } from '../../api/engine.ts';
import type { McpOptions } from '../../api/mcp.ts';
import type { OpenRequest, Run } from '../../api/run.ts';
import { watchRun } from '../../present/watch-run.ts';
import { longestTimer } from '../../values/longest-timer.ts';
import { otherWays, pickerFor, recordPicked } from './picker.ts';
import { plainPicker, type Picker } from './plain-picker.ts';

/**
 * Before revision 2026-07-28 a picker is a request of the server's own. It outlives the call that opened
 * it, since a person may take longer than a call may, and running out of time is not their silence.
 */
export class OpenPickers {
  readonly #open = new Map<string, Promise<string | undefined>>();
  readonly #server: Server;
  readonly #engine: Engine;
  readonly #options: McpOptions;

  constructor(server: Server, engine: Engine, options: McpOptions) {
    this.#server = server;
    this.#engine = engine;
    this.#options = options;
  }

  /** Resolves when the picker has closed, with a remark if that left the question open. It never rejects. */
  offer(run: string, question: OpenRequest): Promise<string | undefined> {
    const key = `${run} ${question.id}`;
    if (!this.#open.has(key)) {
      this.#open.set(
        key,
        this.#show(run, question).finally(() => this.#open.delete(key)),
      );
    }
    return this.#open.get(key)!;
  }

  #pickerFor(question: OpenRequest): Picker {
    const params = pickerFor(question);
    const isPlain = this.#server.getNegotiatedProtocolVersion()! < '2025-11-25';
    return isPlain ? plainPicker(params) : { params, read: (content) => content };
  }

  async #show(run: string, question: OpenRequest): Promise<string | undefined> {
    const closed = new AbortController();
    const picking = new AbortController();
    const { onError } = this.#options;
    const until = (now: Run): boolean => !now.open.some(({ id, passed }) => id === question.id && !passed);
    watchRun(this.#engine.parley, run, { until, signal: picking.signal, onError }).then(
      () => picking.signal.aborted || closed.abort('The question has closed, or was passed on.'),
      onError,
    );
    try {
      const picker = this.#pickerFor(question);
      // Not `elicitInput`, which drops an answer that breaks the form before the run can journal it.
      const { action, content } = await this.#server
        .request(
          { method: 'elicitation/create', params: picker.params },
          { signal: closed.signal, timeout: longestTimer },
        )
        .finally(() => picking.abort());
      const picked = { action, content: picker.read(content) };
      return await recordPicked({ engine: this.#engine, options: this.#options }, run, question.id, picked);
    } catch (error) {
      if (closed.signal.aborted || this.#server.transport === undefined) return undefined;
      onError(error);
      return `The picker failed, so ${question.id} stays open. ${otherWays}`;
    }
  }
}
