import { locateIn, type Location } from '../../journal/request-id.ts';
import type { Part, Picture } from './views.ts';

/** Finds the steps and flows that a journal names. The first picture is of the process that was started. */
export class PartIndex {
  readonly #parts: ReadonlyMap<string, ReadonlyMap<string, Part>>;
  readonly #pictures: readonly Picture[];

  constructor(pictures: readonly Picture[]) {
    this.#parts = new Map(
      pictures.map(({ process, parts }) => [process, new Map(parts.map((part) => [part.id, part]))]),
    );
    this.#pictures = pictures;
  }

  nameOf(process: string): string {
    return this.#pictures.find((picture) => picture.process === process)?.name ?? process;
  }

  part(process: string, id: string): Part | undefined {
    return this.#parts.get(process)?.get(id);
  }

  /** A process is given by its id. */
  locate(request: string): Location<string, Part> {
    const known = (process: string | undefined): string | undefined =>
      this.#parts.has(process!) ? process : undefined;
    return locateIn<string, Part>(
      {
        main: this.#pictures[0]?.process,
        process: known,
        node: (process, id) => this.part(process, id),
        callee: ({ callee }) => known(callee),
      },
      request,
    );
  }
}
