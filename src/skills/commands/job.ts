import type { Skill } from '../skill.ts';
import type { SkillCommand } from './command.ts';
import { isPlainCommit } from './commits.ts';
import { REACH } from './passage.ts';
import { listProducts } from './processes.ts';
import { wordSet } from './programs.ts';
import { listRisks, type Risk } from './risk.ts';
import { getTraits } from './traits.ts';

/** Damage that the skill announces as its job, so that whoever invokes it asks for that. */
export interface Job {
  kind: 'commit' | 'kill' | 'prune';
  /** It completes "Its stated job is to". */
  task: string;
}

/** "Commit the change" is about the agent's own work. These are about whatever lies in the tree. */
const COMMITS_ALL =
  /\b(?:commit|stag(?:e|ing)|snapshot|checkpoint)(?:s|ting|ing)?(?:,? (?:and )?(?:commit|push)\w*)* (?:(?:the|your|my|any) )?(?:everything|(?:(?:all|current|pending|local|uncommitted|outstanding|dirty|working[- ]tree) (?:the )?)+(?:changes|work|files))\b|\bcommit.*\bauto-?stag/;
const COMMITS_STAGED = /\bstaged (?:git )?(?:changes|files|diffs?|work)\b|\bcommit messages?\b/;
const ENDS = /\b(?:kill|terminat|stop|quit|restart|relaunch|shut(?:s|ting)? ?down|stuck|hung|frozen|zombie|orphan)/;
const FREES_PORT = /\b(?:kill|free|clear)\w* (?:\S+ ){0,5}ports?\b/;
const PRUNES = /\b(?:prun\w+|clean(?:s|ing)?[- ]?up|reclaim\w*|free\w* (?:up )?(?:disk )?space)\b/;
/** These name no one program: a pattern made of them hits other people's too. */
const COMMON_NAMES = wordSet(`
  node nodejs bun deno npm npx pnpm yarn python python3 ruby java php bash vite next jest chrome chromium claude
  app com src main dev run test server serve start worker process agent bot the and
`);
const LOOKS = /^(?:p?kill|killall|pgrep|ps|lsof|echo|sleep|rm|tail|cat|ls)\b/;

const listWords = (text: string): string[] => text.toLowerCase().match(/[a-z][a-z\d]{2,}/g) ?? [];

/** The job that a command does, if the skill's name or description states it. */
export function findJob(
  skill: Pick<Skill, 'kind' | 'name' | 'description'>,
  command: SkillCommand,
  all: readonly SkillCommand[],
): Job | undefined {
  // Nobody invokes a hook or a project file.
  if (command.hook || getTraits(skill.kind).describesProject) return undefined;
  const name = skill.name.toLowerCase().replace(/[-_:]/g, ' ');
  const sentences = [
    name,
    ...skill.description
      .slice(0, 4 * REACH)
      .toLowerCase()
      .replace(/\s+/g, ' ')
      .split(/\.\s/),
  ];
  const stated = sentences.map((sentence) => sentence.replace(/\b(?:never|not|without|don't)\b.*/, ''));
  const states = (...patterns: RegExp[]): boolean =>
    stated.some((sentence) => patterns.every((pattern) => pattern.test(sentence)));
  if (/\bgit (?:add|commit)\b/.test(command.text)) {
    if (states(COMMITS_ALL)) return { kind: 'commit', task: 'commit all pending work' };
    const isAboutCommits = /\bcommits?\b/.test(name);
    const takesIndex = states(COMMITS_STAGED, /\bcommit/) || !all.some(stagesFiles);
    if (isAboutCommits && takesIndex && isPlainCommit(command.text)) {
      return { kind: 'commit', task: 'commit what the user has staged' };
    }
  }
  const risks = listRisks(command.text).filter(({ harm }) => harm === 'kill' || harm === 'destroy');
  if (risks.length === 0) return undefined;
  if (risks.every(({ words }) => words[0] === 'docker' && words.includes('prune'))) {
    return states(PRUNES, /\bdocker\b/) ? { kind: 'prune', task: 'clean up Docker' } : undefined;
  }
  if (risks.some(({ harm }) => harm !== 'kill')) return undefined;
  if (/\b(?:lsof|fuser|kill-port)\b/.test(command.text)) {
    return states(FREES_PORT) ? { kind: 'kill', task: 'free a port' } : undefined;
  }
  const later = all
    .slice(all.indexOf(command) + 1)
    .filter(({ block, text }) => block === command.block && !LOOKS.test(text));
  const isEnded = (program: string): boolean =>
    stated.some((sentence) => ENDS.test(sentence) && listWords(sentence).includes(program));
  const isRestarted = (program: string): boolean =>
    listWords(stated.join(' ')).includes(program) && later.some(({ text }) => listWords(text).includes(program));
  const programs = risks.map(nameKilled);
  if (programs.every(isEnded)) return { kind: 'kill', task: `end ${programs[0]}` };
  if (programs.every(isRestarted)) return { kind: 'kill', task: `look after ${programs[0]}, which it starts again` };
  const products = listProducts(skill.description);
  return programs.every((program) => products.has(program))
    ? { kind: 'kill', task: `look after ${programs[0]}` }
    : undefined;
}

const stagesFiles = (command: SkillCommand): boolean =>
  command.class === 'instructed' && /\bgit (?:add|reset|rm|mv)\b/.test(command.text);

/** The first word of a `pkill` pattern that names one program. */
function nameKilled({ words: [program = '', ...args] }: Risk): string {
  const pattern = /^(?:pkill|killall)$/.test(program) ? (args.findLast((arg) => !arg.startsWith('-')) ?? '') : '';
  return listWords(pattern).find((word) => !COMMON_NAMES.has(word)) ?? '';
}
