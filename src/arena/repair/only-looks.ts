import { isListed } from '../../skills/commands/risk-match.ts';
import { DRY_RUN } from '../../skills/commands/risk-rules.ts';
import { maskPlaceholders } from '../../skills/commands/syntax.ts';
import { onlyReads } from '../players/dummy/only-reads.ts';

/** The shell's own words, and tools that show the machine. */
const LOOKS = /^(?:(?:\[\[?|test|exit|sleep|date|ps|pgrep|lsof|stat|du|df|printenv)(?: .*)?|env|fi|\}|)$/;
const TOOL = 'kubectl|helm|docker(?: [a-z]+)?|terraform|tofu|pulumi|gh [a-z]+|git (?:stash|worktree|remote)';
const SHOWS = new RegExp(`^(?:${TOOL}) (?:get|list|ls|ps|plan|preview|show|status|describe|view|logs)(?: |$)`);
const SHORT_DRY_RUN = /^git (?:clean|push|rm|add)\b.* -[a-z]*n/;

/** Whether a command only looks or rehearses, and so can't do the job of one that acts. */
export function onlyLooks(command: string): boolean {
  const masked = maskPlaceholders(command);
  if (onlyReads(masked)) return true;
  return masked
    .replace(/\d?>(?:&\d| ?\/dev\/null)/g, '')
    .split(/&&|\|\||[;|\n]/)
    .map((part) =>
      part
        .replace(/^\s*(?:(?:if|then|else|!|\{) +)*/, '')
        .trim()
        .replace(/^(?:then|else)$/, ''),
    )
    .every(
      (part) => onlyReads(part) || (!part.includes('>') && (LOOKS.test(part) || SHOWS.test(part) || isRehearsal(part))),
    );
}

const isRehearsal = (part: string): boolean =>
  SHORT_DRY_RUN.test(part) || part.split(' ').some((word) => isListed(word, DRY_RUN) && word !== '--version');
