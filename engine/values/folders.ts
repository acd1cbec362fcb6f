import { readlinkSync } from 'node:fs';
import { isAbsolute, join, parse, relative, resolve, sep } from 'node:path';

/** Where Linux gives up. */
const mostLinks = 40;

export function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return path.split(sep)[0] !== '..' && !isAbsolute(path);
}

/** Where a path leads once its links are followed, whether or not anything is there yet. */
export function realPlaceOf(path: string): string {
  return [...placesAlong(path)].at(-1)!;
}

/**
 * Makes a test of whether a path ends in one of these folders. It gives up at the first step that is neither inside
 * one nor on the way to one, so its answer never depends on what exists elsewhere.
 */
export function leadsInto(folders: readonly string[]): (path: string) => boolean {
  const ways = folders.map((folder) => [...placesAlong(folder)]);
  const onTheWay = new Set([...ways.flat(), ...placesAlong('.')]);
  const isAllowed = (place: string): boolean => ways.some((way) => isInside(way.at(-1)!, place));
  const stays = (path: string): boolean => {
    let last = '';
    for (last of placesAlong(path)) if (!onTheWay.has(last) && !isAllowed(last)) return false;
    return isAllowed(last);
  };
  // The system takes `link/..` for the parent of the link's target, and `resolve` for the link's own folder.
  return (path) => stays(path) && stays(resolve(path));
}

/** Each place that the system passes on its way. It is given before it is looked at. */
function* placesAlong(path: string): Generator<string> {
  const namesIn = (text: string): string[] =>
    text.slice(parse(text).root.length).replaceAll(sep, '/').split('/').reverse();
  const ahead = namesIn(isAbsolute(path) ? path : `${process.cwd()}${sep}${path}`);
  let at = parse(resolve(path)).root;
  yield at;
  for (let links = 0; ahead.length > 0;) {
    const next = join(at, ahead.pop()!);
    yield next;
    const target = links < mostLinks ? linkAt(next) : undefined;
    if (target === undefined) {
      at = next;
    } else {
      links++;
      ahead.push(...namesIn(target));
      if (isAbsolute(target)) yield (at = parse(target).root);
    }
  }
}

function linkAt(place: string): string | undefined {
  try {
    return readlinkSync(place);
  } catch {
    return undefined;
  }
}
