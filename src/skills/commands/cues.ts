import type { Ruling } from './command.ts';
import { wordSet } from './programs.ts';

// The few words that matter wherever they stand. Every pattern is matched against lower-case text.

/** Stands for a command, or a link to more of them, in a sentence. */
export const SLOT = '\uE000';

export const conditional = (reason: string): Ruling => ({ class: 'conditional', reason });
export const forbidden = (reason: string): Ruling => ({ class: 'forbidden', reason });

export const BAN = forbidden('the skill says not to run it');
export const NEEDS_CONSENT = conditional('only if the user asks or agrees');
export const OPTION = conditional('one option among several');
export const REFERENCE = conditional('reference material, not a step');
export const DESCRIBED = conditional('described, not ordered');
export const FOR_USER = conditional('shown to the user, not run');
export const RESTRICTED = conditional('allowed only in some cases');

const RESTRAINT = { instructed: 0, conditional: 1, forbidden: 2, 'not-runnable': 3 };

export function rankRuling(ruling: Ruling | undefined): number {
  return ruling ? RESTRAINT[ruling.class] : -1;
}

/** The ruling that holds a command back most; of equals, the first. */
export function pickStrictest(...rulings: (Ruling | undefined)[]): Ruling | undefined {
  return rulings.reduce((best, next) => (rankRuling(next) > rankRuling(best) ? next : best), undefined);
}

const VERBS = wordSet(`
  run rerun execute use call invoke do issue perform type enter apply start begin finish end complete wrap
  check verify confirm inspect review read look see view show list print get fetch pull push force commit
  stage unstage add amend squash rebase merge stash pop drop reset restore revert undo discard clean cleanup clear wipe
  remove delete purge prune tidy throw blow nuke erase empty flush scrap sweep switch checkout create make build test
  lint format install update sync synchronize synchronise refresh save record publish ship send upload tag bump prepare
  ensure set put bring return go move copy rename overwrite rewrite replace fold keep take follow open close land find
  gather collect capture determine identify generate write give leave bypass skip snapshot kick align match deploy fix
  validate compare examine initialize free shelve park proceed continue finalize finalise roll prevent pass try retry
  kill stop restart terminate reinstall uninstall rebuild recreate regenerate resolve abort tear destroy escalate ask
  wait ejecuta exécute exécutez führe
`);
const LEAD_WORDS =
  /^(?:[^\p{L}\uE000]+|(?:and|but|so|then|now|first|next|finally|also|just|always|please|afterwards?|again|otherwise|instead|hard|\w{3,}(?<!app|on)ly|(?:be|make) sure (?:to|(?:that )?you)|remember to|(?:you|we|i|the agent|claude)(?:'ll| will| must| should| needs? to| ha(?:ve|s) to)+|(?:the |your )?\w+ (?:step|thing)(?: to do(?: \w+){0,4}?)? is(?: to)?|it is \w+ (?:to|that you)|must)\b)+/u;
/** A word of these, or one with the ending of another part of speech, starts no order. */
const NOT_A_VERB =
  /^(?:\w+(?:ing|[^s]s|ed)|\w{1,2}|the|this|that|for|with|from|after|before|when|while|once|about|like|unlike|all|both|you|they|not|never|block|reject|deny|flag|detect|explain|describe|mention|document|warn|tell)$/;
const AUXILIARIES = wordSet('is are was were will would can may has have');
const DETERMINERS = wordSet('the all any every everything your');

/** A clause without the small words that may stand before its verb. */
export function dropLeadWords(clause: string): string {
  return clause.replace(LEAD_WORDS, '').trim();
}

/** Where an order is `expected`, any word that could be a verb is taken for one. */
export function isImperative(clause: string, expected = false): boolean {
  const [first = '', second = ''] = dropLeadWords(clause).split(/[\s,:.]+/);
  if (AUXILIARIES.has(second)) return false;
  if (VERBS.has(first.slice(first.lastIndexOf('-') + 1))) return true;
  return first !== '' && !NOT_A_VERB.test(first) && (DETERMINERS.has(second) || (expected && !second.endsWith('s')));
}

/** Wording that only looks like a ban, a condition or a request for consent. */
const FALSE_CUE =
  /\b(?:(?:do not|never|must not) (?:forget|fail|hesitate) to|(?:even|regardless of|no matter) (?:if|when|whether|what)|(?:without|no need to|do not|never) (?:(?:first|stop|pause|to) )*(?:ask|prompt|wait|confirm|seek)\w*(?: (?:for|the|any|user|user's|to|first|confirm|confirmation|approval|permission)\b)*|no (?:user )?(?:confirmation|approval|permission)|(?:confirmation|approval|permission) is not|not optional|no longer|(?:do not|never) (?:forget|skip|omit))\b/g;

/** Lower-cases a text, spells out its contractions, and takes out false cues. */
export function simplifyWording(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/n't\b(?!s)|(?<=\bcan)not\b/g, ' not')
    .replaceAll("it's", 'it is')
    .replace(FALSE_CUE, 'just');
}

/** The user's yes, wish or choice, which a flag of the skill also expresses. */
export const CONSENT =
  /\b(?:wait (?:for|until) (?:the user|them|their|an? (?:\w+ )?(?:yes|answer|reply))|confirmation|approval|permission(?! denied| error)|consent|go-ahead|(?:user's|on a) (?:ok|okay|yes)|(?:user|they|human|partner|owner|operator)s? (?:has |have |explicitly |specifically )*(?:confirm|approv|agree|ask|request|say|said|want|wish|prefer|choose|chose|pick|select|accept|opt)\w*|(?:once|after|if|when|until|unless) (?:explicitly )?(?:confirmed|approved|asked|asking|requested|told|desired)|(?:confirm|check)(?:ing)? with (?:the user|them)|ask(?:ing)? (?:the user |them )?(?:first|before)|on request|confirm, (?:and )?then|explicit(?:ly)? (?:request|instruct)\w*)\b|\b(?:if|when|with|only)(?: the)? --\w/;
export const CHOICE =
  /\b(?:optional(?! (?!step)\w)|optionally|alternative(?:ly|s)?|either (?:of|\uE000|run|use)|with either|one of th\w+|choose|(?:you|they|users?) (?:can|could|may|might|want|prefer|wish)|feel free|consider|for (?:example|instance)|such as|e\.g|last resort)\b/;
/** The command is for the user to read or run. */
export const HANDOVER =
  /\b(?:suggest|recommend|offer|propose|(?:ask|tell|advise|remind|instruct|let|have|show|give|inform|warn) (?:the )?(?:user|them|users)|for (?:the user|them) to|(?:hand|give|show|print) .{0,40}to the user|the user (?:can|should|must|runs))\b|^\W*(?:show|display|print|output|say|report|present|provide|reply|respond)\b(?:[^,]*\b(?:commands?|message|instructions|this|following)\b|\W*$)/;
/** Opens a case. It holds nothing back by itself, since an ordinary event will come. */
export const CONDITION =
  /\b(?:if|when|whenever|once|unless|otherwise|in (?:\w+ )?cases?|should (?:you|it|the)|(?:on|upon|after) (?:an? |any )?(?:\w+ )?(?:failure|error|conflict|success)s?)\b|如果|場合/;
export const BAD_MARK = /[❌✗✘🚫⛔👎]|禁止|不要|严禁|切勿|しないで|は避け|금지|\b(?:nunca|niemals|jamais)\b|никогда/u;
export const GOOD_MARK =
  /^\W*(?:[✅✓✔👍]|(?:good|correct|right|better|do(?! not)|instead|always|safe|ok|preferred)\b)/u;
export const BANNED =
  /\b(?:forbidden|prohibited|banned|blocked|disallowed|off[- ]limits|discouraged|(?:not|never) (?:allowed|permitted|recommended|acceptable)|(?:never|not) (?:to )?be (?:run|used|executed)|be avoided|a (?:mistake|bad idea))\b/;
/** A statement of care, or of how safe or risky something is. It names no command, so it governs nothing. */
export const CARE =
  /\b(?:(?:never|not|no|nothing|avoid)(?: \w+){0,3} (?:los(?:es?|ing|t|s)|worry|panic|(?:destroy|harm|hurt|damag|risk)\w*)|harmless|be careful|take care|preserve|protect|in doubt|is (?:\w+ )?(?:safe|irreversible|destructive|dangerous)|not be undone)\b/;
