import type { Commit } from '../contract/journals.ts';
import type { ScheduleStore } from '../contract/schedules.ts';

export class MemorySchedules implements ScheduleStore {
  readonly #marks = new Map<string, string>();

  allows({ mark }: Commit): boolean {
    return mark === undefined || this.#marks.get(mark.schedule) === mark.from;
  }

  apply({ mark }: Commit): void {
    if (mark) this.#marks.set(mark.schedule, mark.to);
  }

  async marks(): Promise<ReadonlyMap<string, string>> {
    return new Map(this.#marks);
  }

  async setMark(schedule: string, from: string | undefined, to: string): Promise<boolean> {
    if (this.#marks.get(schedule) !== from) return false;
    this.#marks.set(schedule, to);
    return true;
  }
}
