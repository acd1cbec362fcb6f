import type { EngineOptions } from '../../api/bpmn-engine.ts';
import { stock } from './stock.ts';

const placeholder = /\${(.+?)}/g;

/**
 * bpmn-engine's own expressions, except that a template is filled in once. By itself the engine goes on to evaluate
 * what it has filled in, so a reply could call a service.
 */
export function singlePassExpressions(): EngineOptions['expressions'] {
  const own = new stock.Environment().expressions;
  return {
    ...own,
    resolveExpression(text, context, functionContext) {
      const resolve = (part: string): unknown => own.resolveExpression(part, context, functionContext);
      if (typeof text !== 'string') return resolve(text);
      // As in the engine, a lone placeholder keeps its value's type, and a literal stands for the whole text.
      const whole = [...text.matchAll(placeholder)].find(
        ([part, inner]) => part === text || isLiteral(inner!),
      );
      if (whole) return resolve(whole[0]);
      return text.replace(placeholder, (part) => {
        const value = resolve(part) as string | undefined;
        return value === undefined ? '' : `${value}`;
      });
    },
  };
}

function isLiteral(text: string): boolean {
  return ['true', 'false', 'null'].includes(text) || !Number.isNaN(Number(text));
}
