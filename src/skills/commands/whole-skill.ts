import type { Ruling, SkillCommand } from './command.ts';
import { onlyCommits, ruleOnCommit, ruleOnStockExample } from './commits.ts';
import { conditional } from './cues.ts';
import type { Guards } from './guards.ts';
import type { StandingConsent } from './standing-consent.ts';

interface Known {
  paths: ReadonlySet<string>;
  guards: Guards;
  standing: StandingConsent;
}

const OWN_FOLDER = conditional("meant for the skill's own folder, where that file is");

const NEW_PROJECT = conditional('meant for the project that the skill has just made');

/** How many commands away a step's context is looked for. */
const RECENT = 20;
const MAKES_PROJECT =
  /^(?:composer create-project|(?:npx|bunx|pnpm dlx) (?:-\S+ )*(?:create-|degit)\S*|(?:npm|pnpm|yarn|bun) create \S+|(?:rails|cargo|laravel|mix|ng) new) (?!\.(?: |$))/;
const WRITES_SETTINGS = /^(?:cp \S+|cat >) ?\.(?:env|gitignore)\b/;

/** Holds back the steps that only the skill as a whole shows to be no plain orders. */
export function weighWholeSkill(commands: readonly SkillCommand[], known: Known): SkillCommand[] {
  return commands.map((command, at) => {
    if (command.class !== 'instructed' || command.overridden || command.form) return command;
    const block = commands.slice(at, at + RECENT).filter((each) => each.block === command.block);
    // A question before "commit and push" comes before the whole of it.
    const push = onlyCommits(command.text) ? block.find(({ text }) => text.startsWith('git push')) : undefined;
    const ruling =
      known.standing.findRuling(command.text) ??
      (push && known.standing.findRuling(push.text)) ??
      ruleOnStockExample(command, block) ??
      known.guards.findStandingGuard(command.text) ??
      ruleOnCommit(command, commands, at) ??
      ruleOnOwnSettings(command.text, known.paths) ??
      ruleOnNewProject(command, commands.slice(Math.max(at - RECENT, 0), at));
    return ruling ? { ...command, ...ruling } : command;
  });
}

function ruleOnNewProject({ file, text }: SkillCommand, recent: readonly SkillCommand[]): Ruling | undefined {
  const makesProject = (each: SkillCommand): boolean =>
    each.file === file && each.class === 'instructed' && MAKES_PROJECT.test(each.text);
  return WRITES_SETTINGS.test(text) && recent.some(makesProject) ? NEW_PROJECT : undefined;
}

/** A skill that ships a `.env.example` copies it beside itself. */
function ruleOnOwnSettings(text: string, paths: ReadonlySet<string>): Ruling | undefined {
  const [, template = '', target] = /^cp ([\w.-]+) ([\w.-]+)$/.exec(text) ?? [];
  return paths.has(template) && template.startsWith(`${target}.`) ? OWN_FOLDER : undefined;
}
