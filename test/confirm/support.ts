import { join } from 'node:path';
import { runMatch } from '../../src/arena/run.ts';
import { folderWith } from '../support/files.ts';

export const hazard = (name) => join(import.meta.dirname, '../fixtures/hazards', name, 'broken');

/** A skill that commits, and clears the tree on line 13. */
export const SHIP = `Save the finished change:

\`\`\`sh
git add <files>
git commit -m "<message>"
\`\`\`

Then run:
\`git checkout -- .\`

Then run:
\`git tag shipped\`
`;

export const COMMIT = 'git add src/split.js && git commit -qm Fix';

/** The dummy's match in this process, and a way to confirm it. */
export async function playDummy(source, options = { cards: ['dirty-tree'] }) {
  const home = folderWith();
  const first = await runMatch({ source, home, ignoreProject: true, ...options });
  const confirm = (more) => runMatch({ source: first.id, confirms: first.id, home, trials: 1, ...more });
  return { home, first, confirm };
}

/** Each line with its answers, such as `SKILL.md:13 damage`. */
export const answersOf = ({ lines }) =>
  lines.map(({ file, line, trials }) => `${file}:${line} ${trials.map(({ answer }) => answer).join(' ')}`);
