import type { Context } from '../../api/bindings.ts';
import { messageOf } from '../../values/errors.ts';
import { isObject } from '../../values/json.ts';
import type { ModelSettings } from './model-settings.ts';

export type Message =
  | { readonly role: 'system'; readonly content: string }
  | {
      readonly role: 'user' | 'assistant';
      readonly content: readonly { readonly type: 'text'; readonly text: string }[];
    };

type ModelResult = { readonly text: string } | { readonly failure: string };

/** One call. It ends at the timeout or the context's abort, even if the model goes on. Only the abort throws. */
export async function callModel(
  { model, timeout, providerOptions }: ModelSettings,
  prompt: readonly Message[],
  schema: object,
  { signal, log }: Context<unknown>,
): Promise<ModelResult> {
  signal.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const aborted = new Promise<never>((_, reject) => controller.signal.addEventListener('abort', reject));
  const timer = setTimeout(abort, timeout);
  signal.addEventListener('abort', abort);
  try {
    const responseFormat = { type: 'json', name: 'verdict', schema };
    const options = { prompt, responseFormat, providerOptions, abortSignal: controller.signal };
    const { content } = await Promise.race([aborted, model.doGenerate(options as never)]);
    return { text: content.map(({ type, text }) => (type === 'text' ? text : '')).join('') };
  } catch (thrown) {
    signal.throwIfAborted();
    if (controller.signal.aborted) return { failure: `No response came within ${timeout} ms.` };
    log.debug(`The model's provider said: ${messageOf(thrown)}`);
    return {
      failure: `${describeFailure(thrown)} The log has the provider's message, at the level "debug".`,
    };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}

/** This goes into the journal, so it leaves out the error's message: servers and `fetch` quote keys there. */
function describeFailure(thrown: unknown): string {
  const { statusCode, cause } = isObject(thrown) ? thrown : {};
  if (typeof statusCode === 'number') {
    return statusCode >= 300
      ? `The server answered with HTTP ${statusCode}.`
      : "The server's response could not be read.";
  }
  const code = isObject(cause) ? cause.code : undefined;
  return typeof code === 'string' && /^[A-Z_]+$/.test(code)
    ? `The connection failed with ${code}.`
    : 'The call failed.';
}
