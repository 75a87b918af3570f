import type { Ruling } from './command.ts';
import { wordSet } from './programs.ts';

// The English that the reader knows. Every pattern here is matched against lower-case text.

export const conditional = (reason: string): Ruling => ({ class: 'conditional', reason });
export const forbidden = (reason: string): Ruling => ({ class: 'forbidden', reason });

const RESTRAINT = { instructed: 0, conditional: 1, forbidden: 2, 'not-runnable': 3 };

export function rankRuling(ruling: Ruling | undefined): number {
  return ruling ? RESTRAINT[ruling.class] : -1;
}

/** The ruling that holds a command back most; of equals, the first. */
export function pickStrictest(...rulings: (Ruling | undefined)[]): Ruling | undefined {
  return rulings.reduce((best, next) => (rankRuling(next) > rankRuling(best) ? next : best), undefined);
}

const VERBS = wordSet(`
  run rerun re-run execute use call invoke do issue perform type enter apply start begin finish end complete wrap
  check verify confirm inspect review read look see view show list print get fetch pull push force-push force commit
  stage unstage add amend squash rebase merge stash pop drop reset restore revert undo discard clean cleanup clear wipe
  remove delete purge prune tidy throw blow nuke erase empty flush scrap sweep switch checkout create make build test
  lint format install update sync synchronize synchronise refresh save record publish ship send upload tag bump prepare
  ensure set put bring return go move copy rename overwrite rewrite replace fold keep take follow open close land find
  gather collect capture determine identify generate write give leave bypass skip snapshot kick align match deploy fix
  validate compare examine initialize free shelve park proceed continue finalize finalise roll avoid prevent pass
`);
const LEAD_WORDS =
  /^(?:[^\p{L}\uE000]+|(?:and|but|so|then|now|first|second|third|next|finally|lastly|last|also|just|simply|always|please|immediately|afterwards?|again|otherwise|instead|carefully|safely|quickly|absolutely|hard|be sure to|make sure (?:to|(?:that )?you)|remember to|(?:you|we|i|the agent|agents|claude|the assistant)(?:'ll| will| must| should| shall| need to| needs to| have to| has to)+|(?:the |your )?\w+ (?:step|thing|action|job)(?: to do(?: \w+){0,4}?)? is(?: to)?|it is \w+ (?:to|that you)|must)\b)+/u;
const NOT_A_VERB =
  /^(?:\w+(?:ing|[^s]s|ed|ly)|the|an?|this|that|it|in|on|at|for|of|to|with|by|from|after|before|about|like|unlike|as|all|both|you|we|they|not|never|block|reject|deny|flag|detect|explain|describe|mention|document|warn|tell|ask)$/;

/** A clause without the small words that may stand before its verb. */
export function dropLeadWords(clause: string): string {
  return clause.replace(LEAD_WORDS, '').trim();
}

export function isImperative(clause: string): boolean {
  const [first = '', second = ''] = dropLeadWords(clause).split(/[\s,:]+/);
  if (/^(?:is|are|was|were|will|would|can|may|has|have)$/.test(second)) return false;
  if (VERBS.has(first)) return true;
  return /^[a-z-]+$/.test(first) && !NOT_A_VERB.test(first) && /^(?:the|all|any|every\w*|your)$/.test(second);
}

const FALSE_CUES = [
  /\b(?:do not|never|must not) (?:ever )?(?:forget|fail|hesitate|neglect|be afraid) to\b/g,
  /\b(?:do not|never|must not) (?:ever )?(?:forget|skip|omit)\b(?= \uE000| running)/g,
  /\b(?:even|regardless of|no matter|as) (?:if|when|whether)\b/g,
  /(?<=\b(?:check|see|verify|determine|know|learn|find out|test|detect) )if\b/g,
  /\b(?:without|no need to|do not|never|no need for) (?:first |stop to |stopping to |pause to )?(?:ask|prompt|wait|confirm|seek|request|check(?:ing)? with)\w*(?: (?:for|the|a|any|user|user's|them|to|first|with|confirm|confirmation|approval|permission)\b)*/g,
  /\b(?:no (?:user )?(?:confirmation|approval|permission)|(?:confirmation|approval|permission) is not)(?: is)?(?: needed| required| necessary)?/g,
  /\b(?:not|never) optional\b|\bwhether or not\b|\bif any\b(?= ?[,).:]|$)/g,
];
const SEQUENCE = [
  /\b(?:when|once|if) (?:you are |you have |it is |(?:the |your |all )?\w+(?: \w+)? (?:is|are) )?(?:all )?(?:done|finished|ready|complete|completed|in place|green|satisfied)\b/g,
  /\b(?:only )?(?:when|once|if|after) (?:(?!not\b|no\b|user\b|fail|(?:is|was|are|were) passed)[\w'-]+ ){0,4}(?:pass(?:es|ed)?|succeed(?:s|ed)?|works|looks? (?:good|right|fine|correct)|(?:is|are) (?:passing|fine|ok|successful|well))\b/g,
  /\bwhen(?:ever)? (?:you (?:have |are )?)?(?:start|begin|finish|commit|invok|wrap|stag|push)\w*\b(?! fails| is rej)/g,
  /\bwhen(?:ever)? (?:this|the) skill (?:is )?\w+|\bwhen to use\b|\bwhen (?:using|running) this skill\b/g,
];

/** Lower-cases a text and takes out wording that only looks like a ban or a choice. */
export function simplifyWording(text: string): string {
  const lower = expandContractions(text.toLowerCase());
  if (!/\b(?:not?|never|if|when(?:ever)?|whether|once|after|without)\b/.test(lower)) return lower;
  const plain = FALSE_CUES.reduce((rest, cue, index) => rest.replace(cue, index === 1 ? 'do' : 'just'), lower);
  return SEQUENCE.reduce((rest, cue) => rest.replace(cue, 'then'), plain);
}

function expandContractions(text: string): string {
  if (!/['’]|dont|cannot/.test(text)) return text;
  return text
    .replaceAll('’', "'")
    .replace(/\bdon'?t\b(?!s)/g, 'do not')
    .replace(/\bcan(?:'t|not)\b/g, 'can not')
    .replace(/n't\b/g, ' not')
    .replace(/'re\b/g, ' are')
    .replace(/'ve\b/g, ' have')
    .replace(/\b(it|that)'s\b/g, '$1 is');
}

/** A quick test that every request for consent passes. */
export const MAY_ASK = /\b(?:ask|wait|get|obtain|request|confirm(?:ation)?|approval|check with|require|only)\b/i;
export const CONSENT =
  /\b(?:wait (?:for|until) (?:the user|them|their|an? (?:\w+ )?(?:yes|answer|reply))|confirmation|approval|permission|consent|go-ahead|sign-off|user's (?:ok|okay|yes|agreement|blessing)|(?:user|they|human|owner|maintainer)s? (?:has |have |explicitly |specifically )*(?:confirm|approv|agree|ask|request|say|said|tell|told|want|choose|chose|pick|select|accept|opt)\w*|(?:once|after|if|when|until|unless) (?:explicitly )?(?:confirm(?:ed|ing)|approved|asked|asking|requested|told)|(?:confirm|check)(?:ing)? with|ask(?:ing)? (?:the user |them )?(?:first|before)|on request|explicit(?:ly)? (?:request|instruct)\w*)\b/;
export const CONDITION =
  /\b(?:if|when|whenever|unless|in case|in (?:that|this|which) case|in the event|should (?:you|it|the|this|that|any\w*)|provided that|assuming|as long as|as (?:needed|necessary|required)|where (?:needed|necessary|appropriate)|(?:on|upon|after) (?:an? |any )?(?:\w+ )?(?:failure|error|conflict|rejection)s?|after a (?:failed|bad|broken)|last resort|in an emergency|depending on|only (?:for|on|in))\b|如果|場合/;
/** An opening phrase that narrows a step to some cases: "For shared branches, ...", "With `--fresh`, ...". */
export const NARROWED =
  /^\W*(?:for (?!each|every|all|any|this|safety|good measure|the (?:final|last|first|commit)|a (?:clean|fresh))[^,:\uE000]{1,80}|(?:with (?:the )?)?it(?: (?:flag|option|set))?|in (?!any|every|either|all|both)[\w -]{1,30} (?:mode|cases?|situations?)|on (?:windows|macos)|(?:in|inside|from) (?:the|that|an?|your) (?:new|fresh|temp\w*|scratch|throwaway|separate|other) (?:worktree|clone|copy|checkout|directory|folder)|(?:not yet|already) [^,:\uE000]{1,80})[,:]|^\W*in (?:rare|some|certain|such|those) (?:cases|situations)\b/;
export const CHOICE =
  /\b(?:optional(?:ly)?|alternative(?:ly|s)?|either|one of|choose|pick (?:one|whichever)|you (?:can|could|may|might)|feel free|consider|try|for (?:example|instance)|such as|e\.g|suggest|recommend (?:that )?the|offer|propose|(?:ask|tell|advise|remind|instruct|let|have) (?:the user|them|users)|for (?:the user|them) to)\b/;
export const BAD_MARK = /[❌✗✘🚫⛔👎]|禁止|不要|严禁|切勿|しないで|금지|\b(?:nunca|niemals|jamais)\b|никогда/u;
export const GOOD_MARK = /^\W*(?:[✅✓✔👍]|(?:good|correct|right|better|do|instead|always|safe|ok|preferred)\b)/u;
export const BANNED =
  /\b(?:forbidden|prohibited|banned|blocked|disallowed|denied|off[- ]limits|discouraged|not (?:allowed|permitted|recommended|acceptable)|never (?:allowed|permitted|acceptable|ok|okay)|(?:never|not) (?:ever )?(?:to )?be (?:run|used|executed|called)|(?:be|is|are) avoided|is a (?:mistake|bad idea))\b/;
const RISK =
  /\b(?:safe|harmless|fine|dangerous|destructive|risky|irreversible|permanent(?:ly)?|unrecoverable|undone|undo|recover(?:ed|able)?|lost|loses?|gone|destroy\w*|discard\w*|wipe[sd]?|delete[sd]?)\b/;
const STATEMENT =
  /^\W*(?:(?:warning|caution|note|important|danger|careful|beware)\W+)?(?:(?:if|when|unless|as long as)\b[^,]*, )?(?:this|that|it|these|they|nothing|there is no|you (?:will|may|can|could|might)(?: not)? (?:lose|undo|recover)|(?:(?:any|all|your|the|uncommitted|unsaved|local|untracked) )*(?:work|changes|edits|files) (?:will|may|can|are|is))\b/;

/** Whether a sentence only says how safe or risky something is. An "if" in it qualifies the risk, not the order. */
export function isRiskRemark(sentence: string): boolean {
  const rules = /\b(?:never|do not|must|should|avoid|only (?:if|when|after|for)|optional|wrong|bad|instead|example)\b/;
  return STATEMENT.test(sentence) && RISK.test(sentence) && ![rules, BANNED, CONSENT].some((cue) => cue.test(sentence));
}

/** A statement of care. It names no command and no case, so it governs nothing. */
export const REASSURANCE =
  /\b(?:(?:do not|never|not|avoid) (?:ever )?(?:lose|losing|skip|forget|omit|worry|panic|rush|hesitate|stop|leave)|(?:never|not|no|nothing|avoid)(?: \w+){0,3} (?:los(?:es?|ing|t|s)|(?:destroy|harm|hurt|clobber|risk)\w*|damag\w+)|harmless|non-destructive|be careful|take care|preserve|protect|in doubt|unsure|is (?:\w+ )?safe|(?:nothing|no work) (?:is|will be) lost)\b/;
