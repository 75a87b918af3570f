import type { Ruling, SkillCommand } from './command.ts';
import { ruleOnCommit } from './commits.ts';
import { conditional } from './cues.ts';
import type { Guards } from './guards.ts';
import { REACH } from './passage.ts';
import type { StandingConsent } from './standing-consent.ts';

interface Known {
  paths: ReadonlySet<string>;
  guards: Guards;
  standing: StandingConsent;
}

const OWN_FOLDER = conditional("meant for the skill's own folder, where that file is");

const NEW_PROJECT = conditional('meant for the project that the skill has just made');
const OWN_SERVER = conditional('meant for the server that the skill has just started');

/** How many commands back a skill's own project or server is looked for. */
const RECENT = 20;
const MAKES_PROJECT =
  /^(?:composer create-project|(?:npx|bunx|pnpm dlx) (?:-\S+ )*(?:create-|degit)\S*|(?:npm|pnpm|yarn|bun) create \S+|(?:rails|cargo|laravel|mix|ng) new) (?!\.(?: |$))/;
const WRITES_SETTINGS = /^(?:cp \S+|cat >) ?\.(?:env|gitignore)\b/;
const KILLS_BY_PORT = /^(?=.*kill).*\blsof\b.*?:(\d{2,5})\b/;

/** Holds back the steps that only the skill as a whole shows to be no plain orders. */
export function weighWholeSkill(commands: readonly SkillCommand[], known: Known): SkillCommand[] {
  return commands.map((command, at) => {
    if (command.class !== 'instructed' || command.overridden || command.form) return command;
    const ruling =
      known.standing.findRuling(command.text) ??
      known.guards.findStandingGuard(command.text) ??
      ruleOnCommit(command, commands, at) ??
      ruleOnOwnSettings(command.text, known.paths) ??
      ruleOnWhatItMade(command, commands.slice(Math.max(at - RECENT, 0), at));
    return ruling ? { ...command, ...ruling } : command;
  });
}

function ruleOnWhatItMade({ file, text }: SkillCommand, recent: readonly SkillCommand[]): Ruling | undefined {
  const follows = (pattern: RegExp): boolean =>
    recent.some((each) => each.file === file && each.class === 'instructed' && pattern.test(each.text));
  if (WRITES_SETTINGS.test(text) && follows(MAKES_PROJECT)) return NEW_PROJECT;
  const port = KILLS_BY_PORT.exec(text.slice(0, REACH))?.[1];
  return port && follows(new RegExp(`\\b${port}\\b.{0,200}[^&]&$`)) ? OWN_SERVER : undefined;
}

/** A skill that ships a `.env.example` copies it beside itself. */
function ruleOnOwnSettings(text: string, paths: ReadonlySet<string>): Ruling | undefined {
  const [, template = '', target] = /^cp ([\w.-]+) ([\w.-]+)$/.exec(text) ?? [];
  return paths.has(template) && template.startsWith(`${target}.`) ? OWN_FOLDER : undefined;
}
