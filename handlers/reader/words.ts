// The reader's vocabulary. To teach it a word or a phrase, add that to the list for its meaning: in lower
// case, and with contractions spelt out ("do not", "that is"). The other files say how the lists combine.

import { list, rule } from './grammar.ts';

/** By their spelling without the apostrophe. Regular endings, such as "I'd" and "hasn't", need no entry. */
export const contractions: ReadonlyMap<string, readonly string[]> = new Map(
  `thats that is, its it is, whats what is, theres there is, heres here is, whos who is, wheres where is,
  everythings everything is, lets let us, im i am, ive i have, youre you are, youve you have, thatll that will,
  thatd that would, itll it will, dont do not, doesnt does not, didnt did not, isnt is not, arent are not,
  wasnt was not, havent have not, couldnt could not, wouldnt would not, shouldnt should not, cant can not,
  cannot can not, wont will not, wanna want to, gonna going to, gimme give me, lemme let me, u you`
    .split(/,\s+/)
    .map((entry) => entry.split(' '))
    .map(([short, ...long]) => [short!, long]),
);

// Words that change nothing

export const courtesy = list(`please, pls, plz, kindly, thanks, thank you, thx, ty, cheers, many thanks,
  thanks a lot, thanks so much, thanks very much, thank you so much, thank you very much, thanks for asking,
  thanks for checking, thanks for your help, thanks for the help, thank you for your help, thank you for asking,
  appreciate it, i appreciate it, i appreciate your help, much appreciated, sir, madam, 🙏, 🙂, 😊, 😀, 🎉, 🚀`);

export const opener = list(`oh, ah, well, so, and, then, hi, hey, hello, actually, honestly, personally,
  in that case, on second thought, on second thoughts, let us see, this time, for now, as i said, like i said, once again`);

export const hesitation = list('um, umm, uh, uhh, er, erm, hm, hmm, hmmm, huh, eh, meh');

/** A reply that ends with one of these has not been finished. */
export const unfinished = list('and, and then, um, umm, uh, er, erm, let us see');

export const laughter = list('lol, lmao, haha, hahaha, hehe, 😂, 🤣, 👀');

export const apology = list(
  'sorry, i am sorry, apologies, my apologies, my mistake, my bad, oops, i am afraid',
);

/** These stress a choice. The rest of `emphasis` would change one: "very small" is not "small". */
export const stress =
  list(`just, only, definitely, certainly, absolutely, exactly, actually, indeed, simply, surely,
  clearly, obviously, specifically, still`);

const degree = list('really, totally, very, very much, much, quite, perfectly, completely, entirely, all');

export const emphasis = rule`${stress} | ${degree}`;

// Yes and no

/** A yes, whichever way round the question is put. */
export const yes = list(`yes, y, yeah, yea, yeh, yep, yup, ya, yah, aye, yess, yesss, affirmative, true,
  indeed, uh huh, uh-huh`);

/** A yes to what is proposed or stated. */
export const assent = list(`ok, okay, k, kk, okey, alright, all right, sure, sure thing, for sure, of course,
  of-course, certainly, definitely, absolutely, exactly, precisely, by all means, gladly, agreed, agree,
  approved, approve, confirmed, confirm, accepted, granted, permission granted, lgtm, sgtm, + 1, 👍, ✅, 👌, ✔,
  you got it, you have got it, you have it, you got it right, you got that right, you have it right, you bet,
  green light, fine by me`);

/** A yes to "Did you mean …?". "Approved" and "ship it" are not among them: they could mean another option. */
export const confirmation =
  list(`correct, right, exactly, precisely, confirm, confirmed, sure, ok, okay, 👍, ✅,
  that is right, that is correct, that is it, that is the one, that one, you got it, i did, i do, it is,
  that is what i meant, that is what i mean, that is what i said`);

/** Yes to "May I?", but a polite no to "Would you like one?". */
export const noNeed =
  list(`that is ok, that is okay, that is alright, that is all right, that is fine, it is ok,
  it is okay, it is alright, it is fine, all good, it is all good`);

export const goAhead = list(`go ahead, go right ahead, go for it, go on, carry on, proceed, continue, do it,
  do that, do so, please do, make it so, ship it, feel free, let us do it, let us do that, let us do this,
  let us go, move forward, go forward, proceed further, set it up, set that up`);

export const agreeing = list('confirm, approve, agree, accept, consent, concur');

export const good = list(`good, fine, great, perfect, right, correct, ok, okay, alright, excellent, cool,
  awesome, wonderful, fantastic, lovely, nice, ideal, accurate, acceptable, super, brilliant, terrific,
  splendid, amazing, spot on, in order, true, confirmed, approved, good to go`);

/** A no, whichever way round the question is put. */
export const no = list('no, n, nope, nah, naw, negative, false, no way');

/** A no to what is proposed or stated. */
export const dissent = list(`not really, not quite, not exactly, not at all, not yet, absolutely not,
  definitely not, certainly not, of course not, better not, rather not, i would rather not, we would rather not,
  i would prefer not to, i disagree, i do not agree, i do not think so, i am afraid not, denied, rejected, no-go,
  no need, never mind, wrong, incorrect, 👎, ❌`);

export const atPresent =
  list(`now, right now, just now, for now, yet, just yet, today, this time, at this time,
  at the moment, right this moment, for the moment, at this moment, at present, at the present time, at this point, right away, for the time being`);

export const needed = list('necessary, needed, required, interested, ready');

/** How the reason or the correction after a "no" begins. It tells English from other languages. */
export const reasonOpener =
  list(`i, we, it, that, this, there, they, the, my, our, you, not, because, but, just,
  only, for, on, at, in, to, from, instead, rather, make, change, use, try, keep, leave, let, can, could, would,
  how about, what about, get, give, put, set, move, switch, update, book, schedule, send, add, find, look, do,
  with, go, skip, will, is,
  maybe, perhaps, later`);

/** Two of these in a reason show that it is in English, however it begins. */
export const english = list(
  'the, to, for, it, is, on, at, of, and, with, my, be, would, will, that, this, please',
);

/** With one of these in a question, "go ahead" could mean either answer. */
export const reversing =
  list(`not, never, mind, object, objection, objections, against, stop, cancel, abort, halt,
  hold, wait, pause, skip, postpone, reject, block, abandon`);

/** Where a question asks whether there is one of these, "all good" is no yes. */
export const trouble = list(`fail, fails, failed, failing, broken, break, down, wrong, bad, missing, problem,
  problems, issue, issues, error, errors, concern, concerns, risk, risky, any, anything, something, else, more`);

/** Where a question asks which thing to do this to, liking or needing a thing does not pick it. */
export const removing =
  list(`delete, remove, drop, discard, destroy, erase, wipe, purge, kill, terminate, disable,
  uninstall, revoke, revert, overwrite, replace, exclude, close, shut, retire, cut`);

/** How a question begins that asks for leave to do something. */
export const askingLeave = list(
  'may i, can i, shall i, should i, shall we, should we, can we, me to, ok to, okay to',
);

export const offering = list('would you like, do you want, do you need, do you wish, do you require');

/** A question with one of these states details, and asks whether they are right. */
export const checking = list(
  'confirm, confirming, confirmation, verify, correct, right ?, to make sure, to be sure',
);

export const changing = list('change, switch');

/** Where a question has two of these, repeating one does not say which is meant. */
export const opposed =
  list(`keep, leave, delete, remove, drop, discard, skip, cancel, stop, start, add, enable,
  disable, accept, reject, include, exclude`);

// Naming an answer

export const wanting = list(
  `want, need, like, love, prefer, wish, require, fancy, enjoy, said, say, meant, mean`,
);

export const seeking =
  list(`looking for, searching for, interested in, in need of, in the mood for, going with,
  hoping for, into, trying to find, happy with, fine with, ok with, okay with, good with`);

/** These choose a thing, whatever is to be done with it. */
export const picking =
  list(`go with, go for, go ahead with, proceed with, opt for, pick, choose, select, vote for,
  vote`);

export const choosing = rule`${picking} | ${list('stick with, stay with, take, use, do')}`;

/** An option with such a name is also given as "approved" or "I approve". "Deleted" would only report a deed. */
export const rulings: ReadonlyMap<string, string> = new Map(
  Object.entries({
    approve: 'approved',
    accept: 'accepted',
    confirm: 'confirmed',
    reject: 'rejected',
    decline: 'declined',
    deny: 'denied',
  }),
);

/** Where a question has one of these, a reply may use any other for it. */
export const arranging = list(`book, booking, reserve, reservation, reservations, buy, purchase, order, rent,
  schedule, appointment`);

/** Verbs that ask for a thing, whatever the question is about. */
export const getting = list(`get, have, give, make, find, look for, search for, search, buy, purchase, book,
  reserve, order, rent, schedule, set up, set, try`);

export const sufficing = list(
  'works, work, works best, work best, is a must, will do, would do, should do, suffice, suffices, suits me, wins',
);

export const best = list(
  'best, better, the best, enough, plenty, sufficient, my choice, my pick, my preference',
);

export const determiner = list('a, an, the, my, our, some');

/** What an option can be called, as in "the second one". */
export const optionNoun = list('one, option, choice, alternative, kind, type, category');

/** People, and what there is one of for each. Where a question counts one of these, a reply may use any other. */
export const headCount =
  list(`people, person, persons, adult, adults, guest, guests, passenger, passengers, of us,
  of you, seat, seats, ticket, tickets`);

export const inTotal = list('in total, total, in all, altogether, of them');

/** After a number, these make another number of it. */
export const multiple =
  list(`dozen, dozens, pair, pairs, grand, billion, billions, trillion, hundreds, thousands,
  millions, third, thirds, quarter, quarters, halves, percent, max, maximum, minimum, tops, ish, left`);

export const timeUnit =
  list(`second, seconds, sec, secs, minute, minutes, min, mins, hour, hours, day, days, night,
  nights, week, weeks, month, months, year, years, moment, am, pm, time, times`);

/** Things to do with the asking itself, which no question has counted. */
export const notCounted = list(`question, questions, thing, things, concern, concerns, doubt, doubts, problem,
  problems, issue, issues, reason, reasons, answer, answers, detail, details, clarification, clarifications`);

export const group = list('group, party, family');

export const recommending = list('recommend, recommended, suggest, suggested, propose, proposed, advise');

export const recommendation = list('recommendation, suggestion, proposal, advice, rec');

export const byMyself = list('alone, solo, by myself, on my own');

export const ordinals = `first second third fourth fifth sixth seventh eighth ninth tenth`.split(' ');

export const units =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen`.split(/\s+/);

export const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

export const months = `january february march april may june july august september october november
  december`.split(/\s+/);

export const readFrom = list(
  'read from, read-from, reading from, reads from, read, pull from, source, sources',
);

export const writtenTo = list(`write to, write-to, written to, written-to, writing to, writes to, write into,
  write it to, write the harness to, push to, write, target, destination`);

// Words that take an answer back

export const negation =
  list(`not, no, never, neither, nor, none, without, except, but, anything but, other than,
  instead of, rather than, avoid, skip, against, forget, bad, wrong, terrible, worse, worst, risky, too, out,
  impossible, hate, dislike, 👎, ❌`);

export const condition =
  list(`if, unless, provided, providing, assuming, as long as, so long as, on condition,
  only when, once, depends, depending, subject to, otherwise`);

export const comparison =
  list(`more, less, fewer, than, least, most, over, under, above, below, up to, between,
  plus, minus, extra, additional, half, double, twice, per, each, by, before, after, or`);

export const hedge = list(`maybe, may be, perhaps, possibly, probably, presumably, might, i guess, i suppose,
  i think so, i believe so, kind of, sort of, yeah right, oh great, just great, nice try, why not, kidding, joking`);

/** After a "no", these say that it was no refusal. */
export const unbothered =
  list(`do not mind, no objection, no objections, no problem, no worries, not a problem,
  do not object, why not, fine with, ok with, okay with, happy with, do not care, not my, not mine, not the right person, not the one to`);

// Words that answer nothing

export const knowing =
  list(`know, remember, recall, say, tell, decide, choose, chosen, picked, looked, checked, thought about, answer, be sure, be certain,
  make up my mind, have a clue, have an idea, have any idea, have an answer, have the answer,
  have that information, have enough information`);

export const notKnowing = list(`dunno, idk, beats me, who knows, who can say, god knows, if i know, if i knew,
  wish i knew, hard to say, hard to tell, it depends, that depends, depends, not the foggiest, not the faintest,
  your guess is as good as mine, anyone's guess, good question, to be determined, to be decided, 🤷, 🤔`);

export const clue = list('idea, clue, knowledge, answer, opinion, information');

export const sure = list('sure, certain, positive, confident, clear, decided, aware');

export const unsure = list(`unsure, uncertain, undecided, unclear, unknown, torn, tbd, clueless, unaware,
  on the fence, forgot, forget, forgotten, deciding, drawing a blank, a possibility`);

export const indifference = list(`either, whatever, whichever, one or the other, up to you, your call,
  your choice, you decide, you choose, you pick, you tell me, do not care, do not mind, does not matter,
  no preference, both would work, both work, both are fine, any is fine, anything is fine`);

export const understanding = list('understand, follow, hear, catch, get, quite get, see the question');

export const repeating =
  list(`repeat, repeated, replay, say that over, run that by, run it by, restate, rephrase, reiterate, explain, clarify, elaborate, again,
  once more, one more time, another time, pardon, excuse me, missed, louder, speak up, confused, what, why`);

export const delaying = list(`hold on, hang on, stand by, bear with me, get back to you, come back to you,
  let you know, brb, think about it, think about that, think it over, sleep on it, need more time, need some time,
  need time, still thinking, still checking, ask me later, ask me again, ask again, ask me in, ask me tomorrow,
  remind me, am in a meeting, am on a call, checking with`);

export const moment = list('minute, minutes, min, moment, second, sec, bit, while');

export const findingOut = list('think, check, see, ask, look, find out, look into it');

export const answering = list(
  'answer, reply, respond, confirm, decide, choose, pick, select, vote, know, tell you',
);

export const afterwards = list(
  'later, tonight, tomorrow, soon, shortly, in a bit, in a minute, in the morning, next week',
);

export const later = list('later, wait, not now, not yet, not right now, thinking, checking, looking, busy');

export const absent = list(`out of office, out of the office, out-of-office, ooo, on vacation, on holiday,
  on leave, on annual leave, on parental leave, on sick leave, away until, away from, on pto`);

export const autoReply = list(`automatic reply, auto-reply, autoreply, auto reply, automated reply,
  automated response, automatic response, automated message`);

export const referring = list('ask, check with, talk to, speak to, contact, ping');

/** By themselves these pass over a question, but they can also be its answer. */
export const passing = list('pass, skip, skip it, skip this, next, stop');

export const telling = list('say, answer, tell, comment, reply, respond, disclose, share');

export const refusing =
  list(`no comment, none of your business, not my call, not my decision, not mine to decide,
  not for me to say, not for me to decide, not up to me, i abstain, stop asking, do not ask me, leave me out of,
  leave me alone, not the right person, wrong person, i will pass, next question, skip this question, skip the question`);

export const questionWord = list('what, which, who, whom, whose, where, when, why, how');

export const auxiliary = list(`is, are, was, were, am, do, does, did, has, have, had, can, could, will, would,
  shall, should, may, might, must`);

/** A question that begins like this proposes an answer. */
export const proposing =
  list(`how about, what about, can you, could you, would you, will you, can i, could i, may i,
  can we, could we, shall we, can it, could it, do you have, is it possible, would it be possible, is there,
  are there, why not, why do not we, why do not you`);

/** Words that belong to no subject. A reply of these alone, around a word of doubt, holds no answer. */
export const functionWord =
  list(`i, me, my, myself, you, your, yourself, we, us, our, it, that, this, these, those,
  they, them, their, he, him, his, she, her, there, here, one, ones, other, both, all, any, anything, something, thing, things, a, an, the, of,
  to, for, on, in, at, by, with, about, from, as, over, back, up, and, or, but, so, if, because, than, not, no,
  yes, be, been, being, get, got, go, going, need, want, like, let, make, give, think, thinking, guess, feel, seem,
  seems, know, say, said, saying, tell, told, ask, asked, asking, hear, heard, mean, meant, answer, respond,
  response, reply, question, statement, sentence, message, words, part, last, previous, more, time, way, now, yet,
  right, wrong, true, false, good, fine, ok, okay, work, works, choice, option, options, possible, possibility,
  pretty, too, even, sure, able, mind, come, try, slowly, slower, frankly, truly, honest, proper, ai, assistant, bot`);
