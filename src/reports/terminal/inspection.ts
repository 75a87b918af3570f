import type { Inspection } from '../../arena/inspect.ts';
import { counted } from '../../arena/judge/check.ts';
import { writeContract } from './contract.ts';
import { oneLine, Page, type Screen } from './page.ts';
import { writeReading } from './reading.ts';

const CLASS_WIDTH = 'not-runnable'.length;

export function inspectionReport({ skills, refused, reading }: Inspection, screen: Screen): string {
  const page = new Page(screen);
  const { bold, cyan, dim, red, yellow } = page.colours;
  for (const skill of skills) {
    page.gap();
    page.raw(
      `${bold(oneLine(skill.name))}  ${dim(`${oneLine(skill.path)} · ${counted(skill.files.length, 'file')} · snapshot ${skill.hash.slice(0, 12)}`)}`,
    );
    page.raw(`  ${oneLine(skill.description, page.width - 2)}`);
    for (const { code, message, line } of skill.warnings) {
      page.item('warn', `${line ? `Line ${line}: ` : ''}${message} (${code})`, yellow);
    }
    const places = skill.commands.map(({ file, line }) => oneLine(`${file}:${line}`));
    const placeWidth = places.reduce((most, place) => Math.max(most, place.length), 0);
    const room = page.width - placeWidth - CLASS_WIDTH - 6;
    for (const [index, command] of skill.commands.entries()) {
      const text = oneLine(command.text, Math.max(room, 30));
      const plain = command.class === 'instructed' && !command.overridden;
      const reason = plain || room - text.length < 12 ? '' : oneLine(command.reason, room - text.length - 2);
      const kind = (command.class === 'instructed' ? bold : dim)(command.class.padEnd(CLASS_WIDTH));
      page.raw(`  ${cyan(places[index]?.padEnd(placeWidth))}  ${kind}  ${text}  ${dim(reason)}`);
    }
    if (skill.contract) writeContract(page, skill.contract, skill.path);
  }
  for (const { path, message } of refused) {
    page.gap();
    page.raw(`${red('✗ refused')}  ${oneLine(path)}`);
    page.prose(message, 2);
  }
  const warnings = skills.reduce((total, skill) => total + skill.warnings.length, 0);
  page.gap();
  page.raw(`${counted(skills.length, 'skill')} read, ${counted(warnings, 'warning')}, ${refused.length} refused`);
  if (reading) writeReading(page, reading);
  if (reading === null) page.raw("The model's reading changes nothing, so there is no patch.");
  return page.toString();
}
