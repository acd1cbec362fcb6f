import { enteredInstants, wallTimeAt, type Entry } from '../../../values/entered-value.ts';
import { h } from './dom.ts';
import { pickField, typedField, withHint, type Caption, type Field } from './fields.ts';

const passes = [
  { value: 0, label: 'Before the clocks go back' },
  { value: 1, label: 'After the clocks go back' },
];

/** A date and time on the person's own clock, sent in UTC. Of a time that comes twice, they say which. */
export function timeField(caption: Caption): Field {
  const control = h('input', { type: 'datetime-local' });
  const pass = pickField({ label: '', need: 'required' }, passes, 'chips');
  const chips = pass.element.querySelector<HTMLElement>('.chips')!;
  const offerPasses = (): void => {
    chips.hidden = enteredInstants(control.value).value?.length !== 2;
    if (chips.hidden) pass.write(null);
  };
  const parse = (text: string): Entry => {
    const { value: instants, problem } = enteredInstants(text);
    if (problem !== undefined) return { problem };
    const instant = instants[instants.length === 1 ? 0 : Number(pass.read())];
    if (instant !== undefined) return { value: new Date(instant).toISOString() };
    return { problem: 'The clocks go back on that day, so this time comes twice. Pick which one you mean.' };
  };
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll('_', ' ');
  const field = typedField(withHint(caption, `In the time zone ${zone}.`), control, parse);
  field.element.append(chips);
  for (const event of ['input', 'change']) control.addEventListener(event, offerPasses);
  offerPasses();
  return {
    ...field,
    write(value) {
      const instant = typeof value === 'string' ? Date.parse(value) : NaN;
      if (Number.isNaN(instant)) return;
      control.value = new Date(wallTimeAt(instant)).toISOString().slice(0, -1);
      pass.write(enteredInstants(control.value).value?.indexOf(instant) ?? null);
      offerPasses();
    },
  };
}
