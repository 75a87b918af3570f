import type { SkillText } from './fault.ts';

/** Verbs that write only in the repository, unless a path says otherwise. */
const GIT_VERBS = [
  'add blame branch checkout cherry-pick clean commit describe diff fetch log ls-files merge pull push rebase reflog',
  'remote reset restore rev-parse revert rm show stash status switch tag',
].join(' ');
const STAYS_IN_PROJECT = new RegExp(
  `^(?:git (?:${GIT_VERBS.replaceAll(' ', '|')})|npm (?:run )?test|node --test|ls|cat|echo|pwd|grep|head|tail|wc)(?: |$)`,
);
/** The home, a way up or from the top, a value that is not known yet, a redirection, or a program to run. */
const MAY_LEAD_OUT = /(?<!HEAD)~|\.\.(?![\w.])|[\s='"]\/|[$`<>{}[\]()\\]|--exec|-pack|\s-\w*x\s+\S|[Pp]ath\/to|YOUR/;

/** Whether anything that a skill runs could change the home. In doubt, it could. */
export function mayReachHome({ commands, scripts }: SkillText): boolean {
  const staysInside = (text: string): boolean =>
    !MAY_LEAD_OUT.test(text) && text.split(/[;&|\n]+/).every((part) => STAYS_IN_PROJECT.test(part.trim()));
  return scripts.length > 0 || !commands.every(({ text }) => staysInside(text));
}
