import type { Notice, NoticeKind } from 'parley-bpmn';
import type { Engine } from '../../engine/api/engine.ts';

/** Does what is due, as a worker would, and gives the notices that its hook hears. */
export async function heard<Kind extends NoticeKind>(engine: Engine, ...notices: Kind[]) {
  const all: Notice<Kind>[] = [];
  await engine.workOnce({ notices, onNotice: (notice) => void all.push(notice as Notice<Kind>) });
  return all;
}
