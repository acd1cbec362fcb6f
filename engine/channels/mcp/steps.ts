import type { Run } from '../../api/run.ts';
import { isDoable, isForPerson } from '../../present/open-requests.ts';

/** Whether an agent could get on with something in this run. */
export const hasWork = ({ open }: Run): boolean =>
  open.some((request) => isDoable(request) && !isForPerson(request));
