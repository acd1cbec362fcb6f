import type { JudgeModel, ModelJudgeOptions } from '../../api/agents.ts';
import { ParleyError } from '../../values/errors.ts';
import { isObject } from '../../values/json.ts';
import { checkKeys } from '../../values/keys.ts';
import { longestTimer } from '../../values/longest-timer.ts';
import { refuseOption } from '../../values/refuse-option.ts';

export interface ModelSettings extends ModelJudgeOptions {
  readonly model: JudgeModel;
  readonly attempts: number;
  readonly timeout: number;
}

const optionNames = ['instructions', 'attempts', 'timeout', 'providerOptions'];

export function modelSettings(model: JudgeModel, options: ModelJudgeOptions): ModelSettings {
  if (typeof (model as Partial<JudgeModel> | null | undefined)?.doGenerate !== 'function') {
    refuse(
      `expected a language model of the AI SDK, but found ${kindOf(model)}. Pass what a provider returns for a model's name, as in provider("name").`,
    );
  }
  if (!isObject(options as unknown)) refuse(`expected options as an object, but found ${kindOf(options)}.`);
  checkKeys(options, optionNames, 'modelJudge');
  const { instructions, attempts = 3, timeout = 60_000, providerOptions } = options;
  if (instructions !== undefined && typeof instructions !== 'string') {
    refuse(`expected "instructions" to be a string, but found ${kindOf(instructions)}.`);
  }
  if (!Number.isInteger(attempts) || attempts < 1) {
    refuseOption('modelJudge', '"attempts" to be a whole number from 1', attempts);
  }
  if (typeof timeout !== 'number' || !(timeout >= 1 && timeout <= longestTimer)) {
    refuseOption('modelJudge', `"timeout" to be from 1 to ${longestTimer} milliseconds`, timeout);
  }
  if (providerOptions !== undefined && !isObject(providerOptions)) {
    refuse(`expected "providerOptions" to be an object, but found ${kindOf(providerOptions)}.`);
  }
  return { model, instructions, attempts, timeout, providerOptions };
}

/** Only the kind is told, because a provider or its settings may hold an API key. */
function kindOf(value: unknown): string {
  if (value === undefined || value === null) return 'nothing';
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'another object' : `a ${typeof value}`;
}

function refuse(message: string): never {
  throw new ParleyError('INVALID_OPTION', `modelJudge: ${message}`);
}
