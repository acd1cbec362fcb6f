import { elementIn } from '../../index.ts';
import type { Part, Picture } from './views.ts';

interface Located {
  readonly process: string;
  readonly part: Part | undefined;
}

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

  /** The call activities in a request's id, then its own step. */
  path(request: string): Located[] {
    let process = this.#pictures[0]?.process ?? '';
    return request.split('/').map((segment) => {
      const located = { process, part: this.part(process, elementIn(segment)) };
      process = located.part?.callee ?? process;
      return located;
    });
  }
}
