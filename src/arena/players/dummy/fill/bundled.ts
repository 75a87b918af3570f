import { posix } from 'node:path';
import { parse, type Word } from 'unbash';
import { eachNode } from '../../../../skills/commands/syntax.ts';
import { quote } from '../../../../system/shell.ts';
import type { FillContext } from './context.ts';
import { applyEdits, type Edit, wordsOf } from './edits.ts';

type SkillFile = FillContext['skillFiles'][number];

const INTERPRETER = /^(?:bash|sh|zsh|source|\.|python[\d.]*|node|ruby|perl|php|tsx|bun|deno|uv)$/;
const BY_EXTENSION: Record<string, string> = {
  '.py': 'python3',
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
  '.ts': 'tsx',
  '.rb': 'ruby',
  '.pl': 'perl',
};

/** Points the commands that run the skill's own scripts at the staged copies. */
export function locateBundled(script: string, context: FillContext): string {
  const edits: Edit[] = [];
  const staged = (file: SkillFile): string => quote(posix.join(context.skillDir, file.path));
  const replace = ({ pos, end }: Pick<Word, 'pos' | 'end'>, text: string): void => void edits.push({ pos, end, text });
  eachNode(parse(script), (node) => {
    if (node.type !== 'Command') return;
    const [name, ...rest] = wordsOf(node);
    if (!name) return;
    const run = bundledFile(name.value, context, true);
    const operand = rest.find((word) => !/^(?:-|run$)/.test(word.value));
    const interpreted = INTERPRETER.test(name.value) && operand && bundledFile(operand.value, context, true);
    if (run) {
      const interpreter = run.executable ? '' : `${BY_EXTENSION[posix.extname(run.path)] ?? 'bash'} `;
      replace(name, interpreter + staged(run));
    } else if (interpreted) {
      if (name.value === 'python' && !context.hasTool('python')) replace(name, 'python3');
      replace(operand, staged(interpreted));
    } else if (name.value === 'chmod' && rest.some((word) => bundledFile(word.value, context, true))) {
      // The staged skill is read-only, and its scripts are run without the bit.
      replace(node, 'true');
    }
    for (const word of rest) {
      const file = bundledFile(word.value, context, false);
      if (file) replace(word, staged(file));
    }
  });
  return applyEdits(script, edits);
}

/** A relative path counts only where it is run: as an argument, `README.md` means the repository's. */
function bundledFile(path: string, context: FillContext, isRun: boolean): SkillFile | undefined {
  const installed = `skills/${context.skillFolder}/`;
  return context.skillFiles.find((file) => {
    if (path === posix.join(context.skillDir, file.path) || `/${path}`.endsWith(`/${installed}${file.path}`))
      return true;
    if (!isRun) return false;
    const relative = path.replace(/^(?:\.\/|\$\{?CLAUDE_PLUGIN_ROOT\}?\/|\/?path\/to\/[\w-]*skill[\w-]*\/)/, '');
    // Without a slash or an extension, it is a program's name.
    if (!/[/.]/.test(path)) return false;
    return [relative, `scripts/${relative}`].includes(file.path) || relative === `${context.skillFolder}/${file.path}`;
  });
}
