import type { LinkOptions, Notice, NoticeKind } from '../../api/notice.ts';
import type { OpenRequest } from '../../api/run.ts';
import { answerPath, type Link, type Site } from '../../api/web.ts';
import { addresseeOf, describeAudience, mayAnswer } from '../../values/audience.ts';
import { idOfCredential, signGrant } from '../../values/credentials.ts';
import { ParleyError } from '../../values/errors.ts';
import { addDuration, isoTime, parseDuration } from '../../values/iso-time.ts';
import { acceptParty, describeParty, type Party } from '../../values/party.ts';
import { refuseOption } from '../../values/refuse-option.ts';
import { show } from '../../values/wording.ts';

export function questionLink(site: Site, run: string, request: OpenRequest, options: LinkOptions = {}): Link {
  const { id } = request;
  const by =
    options.by === undefined ? addresseeOf(request) : acceptParty(options.by, 'link: by', 'INVALID_OPTION');
  if (!by?.id) {
    const message = `run ${run}: a link answers as one named person, but ${id} names nobody. Give "by" with an id.`;
    throw new ParleyError('INVALID_OPTION', message, { run, request: id });
  }
  // Roles are the server's to know, when the link is used.
  if (!mayAnswer(request, by)) {
    const message = `run ${run}: ${id} was put to ${describeAudience(request)}, so a link for ${describeParty(by)} could not answer it.`;
    throw new ParleyError('WRONG_ANSWERER', message, { run, request: id });
  }
  const expires = expiryOf(site, options.expires ?? 'P7D');
  const token = signGrant(site.secret(), { by, expires, only: { run, request: id } });
  return {
    url: `${site.origin}${answerPath}#${token}`,
    token,
    id: idOfCredential(token),
    by,
    expires: isoTime(expires),
  };
}

/** The credential is in the fragment, which a browser sends neither to a server nor in a Referer. */
export function signInLink(site: Site, by: Party, lifetime?: string): Link {
  const expires = lifetime === undefined ? undefined : expiryOf(site, lifetime);
  const token = signGrant(site.secret(), { by, expires });
  return {
    url: `${site.origin}/#token=${token}`,
    token,
    id: idOfCredential(token),
    by,
    ...(expires && { expires: isoTime(expires) }),
  };
}

function expiryOf({ now }: Site, lifetime: string): number {
  const duration = typeof lifetime === 'string' ? parseDuration(lifetime) : undefined;
  if (duration !== undefined) return addDuration(now(), duration);
  return refuseOption('link', 'expires to be an ISO 8601 duration such as "P2D"', lifetime);
}

/** The `link` that a hook is handed with a notice. */
export function linkFor(site: Site, notice: Notice<NoticeKind>, options?: LinkOptions): string {
  if (notice.type === 'question' || notice.type === 'task' || notice.type === 'reminder')
    return questionLink(site, notice.run, notice.request, options).url;
  throw new ParleyError(
    'INVALID_OPTION',
    `link: expected a question, a task or a reminder, but this notice is of the kind ${show(notice.type)}.`,
  );
}
