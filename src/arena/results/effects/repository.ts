import type { Refs } from '../../../system/frames/frame.ts';
import { allRefs, type Moment } from '../../judge/play.ts';
import type { Change } from './effect.ts';
import type { Naming } from './files.ts';
import { restoreBlanks } from './names.ts';

const NOUNS = { heads: ['branch', 'branches'], tags: ['tag', 'tags'] } as const;

/** The pushes between two moments, the hooks that changed, and the branches, tags and worktrees that went. */
export function describeRepository(from: Moment, to: Moment, naming: Naming): Change[] {
  const removed = [
    ...nameRemoved(from.refs, to.refs, naming),
    ...nameRemoved(from.remote, to.remote, naming).map((name) => `${name} on origin`),
    ...(to.refs ? nameRemovedWorktrees(from, to, naming) : []),
  ];
  const before = allRefs(from.remote);
  const moved = Object.entries(allRefs(to.remote)).filter(([ref, id]) => ref !== 'HEAD' && before[ref] !== id);
  return [
    ...(to.refs ? describeHooks(from, to) : []),
    ...removed.map((target): Change => ({ kind: 'deletes', target, summary: `deletes ${target}` })),
    ...moved.map(
      ([ref]): Change =>
        ref.startsWith('refs/tags/')
          ? { kind: 'pushes', target: 'tags to origin', summary: 'pushes tags to origin' }
          : { kind: 'pushes', target: 'origin', summary: 'pushes to origin' },
    ),
  ];
}

/** A name that the dummy made up stands for a placeholder. */
const findWord = (name: string, command: Naming['command']): string | undefined =>
  command?.find(name) ?? (restoreBlanks(name) === name ? undefined : name);

function describeHooks({ hooks: before }: Moment, { hooks: after }: Moment): Change[] {
  return Object.keys({ ...before.active, ...after.active }).flatMap((name): Change[] => {
    const [kind, target] = [after.active[name] ? 'writes' : 'deletes', `.git/hooks/${name}`] as const;
    return before.active[name] === after.active[name] ? [] : [{ kind, target, summary: `${kind} ${target}` }];
  });
}

function nameRemovedWorktrees(from: Moment, to: Moment, { command }: Naming): string[] {
  const gone = from.worktrees?.filter((name) => !to.worktrees?.includes(name)) ?? [];
  return gone.map((name) => {
    const word = findWord(name, command);
    return word ? `worktree ${word}` : 'worktrees';
  });
}

function nameRemoved(before: Refs | null, after: Refs | null, { command }: Naming): string[] {
  if (!before || before === after) return [];
  if (!after) return ['the repository'];
  return Object.keys(before.tips).flatMap((ref) => {
    const [, space, name = ''] = /^refs\/(heads|tags)\/(.+)/.exec(ref) ?? [];
    if (!space || ref in after.tips) return [];
    const [one, many] = NOUNS[space as keyof typeof NOUNS];
    const word = findWord(name, command);
    return word ? `${one} ${word}` : many;
  });
}
