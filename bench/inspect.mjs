import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crashtest, measure, median } from './measure.mjs';

const SKILLS = 1000;

const COMMANDS = ['git status --short', 'git diff --stat', 'npm test', 'git add <files>', 'git commit -m "<message>"'];
const ENDING = 'Never run `git reset --hard`. See [the notes](references/notes.md).\n';

/**
 * About 5 KB, in five steps, of which the first have a command each.
 * @param {number} n
 * @param {string[]} commands
 * @param {string} ending
 * @returns {string}
 */
export function skillText(n, commands = COMMANDS, ending = ENDING) {
  const prose = `Read the ticket and the code that it names before you change anything, and note what the **owner** expects of part ${n}. Keep to the style of the file, and explain any choice that a reviewer could question.`;
  const sections = Array.from({ length: 5 }, (_, step) => {
    const fence = commands[step] ? `\n\`\`\`sh\n${commands[step]}\n\`\`\`\n` : '';
    return `## Step ${step + 1}\n\n${prose}\n\n- ${prose}\n- ${prose}\n\n${prose}\n${fence}`;
  });
  return `---\nname: skill-${n}\ndescription: Handles job ${n}. Use it when asked to.\n---\n\n${sections.join('\n')}\n${ending}`;
}

/** @param {string} folder @returns {import('./measure.mjs').Figure[]} */
export function benchInspect(folder) {
  for (let n = 0; n < SKILLS; n++) {
    const skill = join(folder, 'skills', `skill-${n}`);
    mkdirSync(join(skill, 'references'), { recursive: true });
    writeFileSync(join(skill, 'SKILL.md'), skillText(n));
    writeFileSync(join(skill, 'references/notes.md'), `# Notes\n\nJob ${n} is reviewed weekly.\n`);
  }
  const runs = Array.from({ length: 5 }, () => measure([...crashtest, 'inspect', 'skills', '--json'], folder));
  if (runs.some(({ stdout }) => JSON.parse(stdout).skills.length !== SKILLS))
    throw new Error('Not every skill was read.');
  return [{ what: '1,000 generated skills', value: median(runs.map(({ seconds }) => seconds)), unit: 's', limit: 5 }];
}
