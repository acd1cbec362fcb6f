import type { Json } from '../../../values/json.ts';
import { h } from './dom.ts';

export function valueView(value: Json): HTMLElement {
  if (typeof value === 'string') return h('p', { class: 'prose', dir: 'auto' }, value);
  return h('pre', { class: 'json', tabindex: 0 }, JSON.stringify(value, undefined, 2));
}
