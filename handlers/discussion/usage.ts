import type { Bundle } from '../../engine/api/bundle.ts';
import { foldName } from '../../engine/values/wording.ts';

const puts = /^(ask|(put|pose) (the|a|one) question|(check|confirm|clarify) with)\b/;
const answers = /^(answer|reply)(,| (to )?(the |a )?question|$)/;

export const usage: Bundle['usage'] = {
  unsettledEnd: 'End_Unsettled',
  // A service task that asks a program is no discussion, nor is a person's own work, such as an approval.
  isRedrawnBy({ name, tag }) {
    if (!['task', 'userTask', 'manualTask', 'sendTask'].includes(tag)) return false;
    return puts.test(foldName(name)) || (tag === 'userTask' && answers.test(foldName(name)));
  },
};
