import { serves, type Bundle } from '../../api/bundle.ts';
import { bindingTable, type BindingTable } from './binding-table.ts';
import type { Definitions } from './definitions.ts';

export interface ServingBundles {
  /** By process id. */
  readonly bundles: ReadonlyMap<string, Bundle>;
  readonly bundledBindings: BindingTable;
}

/** Leaves out a bundle whose id belongs, in these diagrams, to a process of the user's own. */
export function servingBundles(shipped: readonly Bundle[], { processes }: Definitions): ServingBundles {
  const serving = shipped.filter(
    (bundle) => !processes.has(bundle.process) || serves(bundle, processes.get(bundle.process)),
  );
  return {
    bundles: new Map(serving.map((bundle) => [bundle.process, bundle])),
    bundledBindings: bindingTable(serving),
  };
}
