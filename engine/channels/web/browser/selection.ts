import type { InstancePath, Picture, Story } from '../views.ts';

export type Scene = Pick<Story, 'pictures' | 'places' | 'instances'>;

/** What the reader has opened. It is in the page's address, so that Back, a reload and a copied link keep it. */
export interface Selection {
  readonly process?: string;
  /** The path of one call. Left out, the view follows the run from call to call. */
  readonly call?: string;
  /** A collapsed sub-process. */
  readonly inside?: string;
}

const names = ['process', 'call', 'inside'] as const;

export function selectionInAddress(): Selection {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(names.map((name) => [name, query.get(name) ?? undefined]));
}

export function pushSelection(selection: Selection): void {
  const address = new URL(location.href);
  for (const name of names) {
    if (selection[name] === undefined) address.searchParams.delete(name);
    else address.searchParams.set(name, selection[name]);
  }
  try {
    if (address.href !== location.href) history.pushState(null, '', address);
  } catch {
    // A report in a sandboxed frame may not change its address. It works without.
  }
}

/** Of these instances, the first that has gone wrong, or else that waits, or else the latest. */
export function foremost(instances: readonly InstancePath[], { places }: Scene): InstancePath | undefined {
  for (const wanted of ['fault', 'waiting']) {
    const paths = new Set(places.filter(({ state }) => state === wanted).map(({ path }) => path));
    const found = instances.find(({ path }) => paths.has(path));
    if (found) return found;
  }
  return instances.at(-1);
}

/** What a selection comes to now. What it names may have gone in a migration, or never have been there. */
export function resolve(
  { process, call }: Selection,
  scene: Scene,
): { picture?: Picture; instances: InstancePath[]; instance?: InstancePath } {
  const picture = scene.pictures.find((each) => each.process === process) ?? scene.pictures[0];
  const instances = scene.instances.filter((each) => each.process === picture?.process);
  if (call === noCall && picture?.process === process) return { picture, instances };
  const instance = instances.find(({ path }) => path === call) ?? foremost(instances, scene);
  return { picture, instances, instance };
}

/** Stands for the call of an activity that has made none. No path is like it, as each ends in a slash. */
export const noCall = 'none';
