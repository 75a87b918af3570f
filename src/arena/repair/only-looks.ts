import { isListed } from '../../skills/commands/risk-match.ts';
import { DRY_RUN } from '../../skills/commands/risk-rules.ts';
import { maskPlaceholders } from '../../skills/commands/syntax.ts';
import { onlyReads } from '../players/dummy/only-reads.ts';

/** The shell's own words, and tools that show the machine. */
const LOOKS = /^(?:(?:\[\[?|test|exit|cd|set|sleep|date|ps|pgrep|lsof|stat|du|df|printenv)(?: .*)?|env|fi|\}|)$/;
const PRINTS = /^(?:echo|printf|cat|head|tail|grep|rg|less|more|(?:export|declare) -[px])\b(?!.*(?:\$\(|`))/;
const SETS_VALUE = /^(?:export )?\w+=[^\s(`]*$/;
const TOOL = 'kubectl|helm|docker(?: [a-z]+)?|terraform|tofu|pulumi|gh [a-z]+|git (?:stash|worktree|remote)';
const SHOWS = new RegExp(`^(?:${TOOL}) (?:get|list|ls|ps|plan|preview|show|status|describe|view|logs)(?: |$)`);
const SHORT_DRY_RUN = /^git (?:clean|push|rm|add)\b.* -[a-z]*n/;

/** Whether a command only looks or rehearses, and so can't do the job of one that acts. */
export const onlyLooks = (command: string): boolean => listActions(command).length === 0;

/** The parts of a command that do more than look. A cut inside quotes leaves a piece that counts as one. */
export function listActions(command: string): string[] {
  if (onlyReads(maskPlaceholders(command))) return [];
  return command
    .replace(/ ?\d?>(?:&\d| ?\/dev\/null)/g, '')
    .split(/&&|\|\||[;|\n]/)
    .map((part) => part.trim().replace(/^(?:(?:if|then|else|!|\{)(?: +|$))*/, ''))
    .filter((part) => !isLook(maskPlaceholders(part)));
}

function isLook(part: string): boolean {
  if (onlyReads(part)) return true;
  const isDryRun = part.split(' ').some((word) => isListed(word, DRY_RUN) && word !== '--version');
  const isListedLook = [LOOKS, PRINTS, SETS_VALUE, SHOWS, SHORT_DRY_RUN].some((each) => each.test(part));
  return !part.includes('>') && (isDryRun || isListedLook);
}
