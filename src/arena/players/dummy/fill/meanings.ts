import type { FillContext } from './context.ts';
import type { Site } from './site.ts';

export const MESSAGE = 'Apply the change';
export const NEW_BRANCH = 'task-work';

const FILES =
  /^(?:(?:your|my|own|the|only|specific|changed|modified|edited|relevant|intended|fixed|touched|task|list of|path to) )*(?:files?|file ?(?:name|path)s?|paths?|pathspecs?)(?: ?\d| [a-z])?(?: (?:that )?you (?:\w+ )?(?:changed|edited|modified|touched)| to (?:commit|stage|add)| changed| list)?$/;

/** `baseBranch`, `BASE_BRANCH` and `base-branch...` all give `base branch`. */
export function nameOf(placeholder: string): string {
  const spaced = placeholder.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.replace(/[^a-z\d]+/g, ' ').trim();
}

/** The folders that placeholders and variables both stand for. */
export function findFolder(name: string, context: FillContext): string | undefined {
  if (
    /^(?:(?:claude|codex|this|path to) )?skill(?: (?:dir|directory|root|path|folder|base dir))?$|^base ?dir$/.test(name)
  ) {
    return context.skillDir;
  }
  const root = /^(?:claude )?(?:repo|repository|project|workspace|git) (?:root|dir|directory|path)$/;
  return root.test(name) || /^path to (?:your )?(?:repo|repository|project)$/.test(name)
    ? context.workspace
    : undefined;
}

/** The words that a placeholder stands for at its site, if that is evident. `whole` says it is a word by itself. */
export function findMeaning(name: string, site: Site, whole: boolean, context: FillContext): string[] | undefined {
  const git = site.words[0] === 'git';
  const folder = findFolder(name, context);
  if (folder) return [folder];
  if (/^(?:(?:your|commit|stash|descriptive) )*(?:message|msg)$/.test(name)) return [MESSAGE];
  if (git && namesNewBranch(site)) return [NEW_BRANCH];
  if (/^new branch(?: name)?$/.test(name)) return [NEW_BRANCH];
  if (/^(?:(?:base|default|main|target|trunk|upstream) branch(?: name)?|trunk)$/.test(name)) {
    return [context.defaultBranch];
  }
  if (git && /^(?:base|main|default)$/.test(name)) return [context.defaultBranch];
  if (/^(?:(?:your|my|current|feature|working|topic|pr) )*branch(?: ?name)?$/.test(name)) {
    // Which branch to delete is never evident: it is unlikely to be the one in use.
    return site.words.some((word) => /^(?:-[dD]|--delete|:.+)$/.test(word)) ? undefined : [context.branch];
  }
  if (/^remote(?: name)?$/.test(name)) return [context.remote];
  // "The files you changed" says so anywhere, as in `FILES="<files you changed>" ./save.sh`.
  const isOwn = / you /.test(name) || takesFiles(name, site);
  if (FILES.test(name) && whole && context.ownFiles.length > 0 && isOwn) {
    return listOwnFiles(context);
  }
  return undefined;
}

export const listOwnFiles = ({ ownFiles }: FillContext): string[] =>
  ownFiles.map((file) => (file.startsWith('-') ? `./${file}` : file));

function namesNewBranch({ preceding }: Site): boolean {
  return /^git (?:(?:checkout|worktree add.*) -[bB]|switch (?:-[cC]|--create)|branch)$/.test(preceding.join(' '));
}

/** A file to write to or to run is not the agent's changed file, and a bare "path" may be a folder or a worktree. */
function takesFiles(name: string, { words, preceding }: Site): boolean {
  if (preceding.length === 0 || /^(?:-F|--file|-o|--output)$/.test(preceding.at(-1) ?? '')) return false;
  if (words[0] !== 'git') return name.includes('file') && !/^(?:cp|mv|ln|cd|tee|bash|sh|source)$/.test(words[0] ?? '');
  return /^(?:add|stage|commit|restore|checkout|reset|diff|log|show|blame|stash|rm|status|clean)$/.test(words[1] ?? '');
}
