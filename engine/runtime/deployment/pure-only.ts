import type { Bindings, ByElement } from '../../api/bindings.ts';
import type { ParleyOptions } from '../../api/parley.ts';
import { isObject } from '../../values/json.ts';
import { bindingTable } from './binding-table.ts';
import type { Bundled } from './loaded-definitions.ts';

/** The options without the functions that may touch the world. Their steps wait, as unbound ones do. */
export function pureOnly<Options extends Bindings & Pick<ParleyOptions, 'missingCalls'>>(
  options: Options,
): Options {
  const table = bindingTable([options]);
  const isPure = (process: string, element: string): boolean => {
    const { guard: _, ...slots } = table.get(process)?.get(element) ?? {};
    return Object.values(slots).every(({ pure }) => pure);
  };
  const kept = <T>(group: ByElement<T> | undefined): ByElement<T> | undefined =>
    group &&
    Object.fromEntries(
      Object.entries(group).map(([process, elements]) => [
        process,
        isObject(elements)
          ? Object.fromEntries(Object.entries(elements).filter(([id]) => isPure(process, id)))
          : elements,
      ]),
    );
  const losesAny = [...table].some(([process, elements]) =>
    [...elements.keys()].some((id) => !isPure(process, id)),
  );
  if (!losesAny) return options;
  // A handler that is left out may have stood in for a process that is not loaded.
  return {
    ...options,
    handlers: kept(options.handlers),
    judges: kept(options.judges),
    guards: kept(options.guards),
    missingCalls: options.missingCalls ?? 'wait',
  };
}

/** The same for the bundled processes, some of which read and write files. */
export function pureBundles(bundled: Bundled): Bundled {
  return { ...bundled, bundles: bundled.bundles.map(pureOnly) };
}
