import { blankMarkers, listBlocks, readFrontmatter, readMargin } from './blocks.ts';
import { listJsonSnippets, parseYaml } from './hook-snippets.ts';
import { openPage } from './page.ts';
import { parseShell } from './shell.ts';
import { isShellScript } from './statements.ts';

/** How many parts of a file are empty or don't parse. It means something only beside another count of that file. */
export function countFlaws(file: string, exact: string): number {
  const page = openPage(file, exact);
  const { text } = page;
  if (isShellScript(page)) return Number(!parseShell(text));
  if (/\.json$/i.test(file)) return listJsonSnippets(page).filter(({ shell }) => !parseShell(shell)).length;
  const fences = listBlocks(page)
    .filter(({ kind }) => kind === 'code')
    .map(({ start, end }) => {
      const margin = blankMarkers(readMargin(text, start)).length;
      return text
        .slice(start, end)
        .split('\n')
        .slice(1, -1)
        .map((line) => line.slice(margin))
        .join('\n');
    });
  return (
    parseYaml(readFrontmatter(text)).errors.length + fences.filter((code) => !parseShell(code)?.commands.length).length
  );
}
