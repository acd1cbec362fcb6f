import type { Engine } from '../../api/engine.ts';
import { leavingOut } from '../../present/posting/left-out.ts';
import type { PostingService } from '../../present/posting/service.ts';
import { HeldBack } from './client.ts';
import { commentText } from './comment-text.ts';
import { partsOf, type Issues } from './issues.ts';
import { markerIn } from './marker.ts';

/** A place is `owner/repo#n` in lower case, as GitHub takes no notice of case. */
export function githubService(engine: Engine, issues: Issues, usual: string): PostingService {
  const leftOut = leavingOut(engine, 'GitHub');

  return {
    name: 'github',
    placeFor(aim) {
      const { to, account, isRemote } = aim;
      const place = aim.wanted?.toLowerCase() ?? usual;
      if (to && account === undefined) return leftOut(aim, `"people" has no GitHub account for ${to.id}`);
      const { repository } = partsOf(usual);
      if (isRemote && partsOf(place).repository !== repository)
        return leftOut(aim, `a remote caller may aim one only at ${repository}, and not at ${place}`);
      return place;
    },
    async send(message) {
      return { ref: String((await issues.add(message.place, commentText(message))).id) };
    },
    wasNotSent: (error) => error instanceof HeldBack,
    async find({ place, mark }) {
      for (const comment of await issues.comments(place)) {
        if (markerIn(comment.body)?.mark === mark && (await issues.isOwn(comment)))
          return { ref: String(comment.id) };
      }
      return undefined;
    },
    change: (message, { ref }) => issues.change(message.place, ref, commentText(message)),
  };
}
