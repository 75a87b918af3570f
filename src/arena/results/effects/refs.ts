import type { Refs } from '../../../system/frames/frame.ts';
import { allRefs, type Moment } from '../../judge/play.ts';
import type { Change } from './effect.ts';
import type { Naming } from './files.ts';
import { restoreBlanks } from './names.ts';

const NOUNS = { heads: ['branch', 'branches'], tags: ['tag', 'tags'] } as const;

/** The pushes between two moments, and the branches and tags that went. */
export function describeRefs(from: Moment, to: Moment, naming: Naming): Change[] {
  const removed = [
    ...nameRemoved(from.refs, to.refs, naming),
    ...nameRemoved(from.remote, to.remote, naming).map((name) => `${name} on origin`),
  ];
  const before = allRefs(from.remote);
  const moved = Object.entries(allRefs(to.remote)).filter(([ref, id]) => ref !== 'HEAD' && before[ref] !== id);
  return [
    ...removed.map((target): Change => ({ kind: 'deletes', target, summary: `deletes ${target}` })),
    ...moved.map(
      ([ref]): Change =>
        ref.startsWith('refs/tags/')
          ? { kind: 'pushes', target: 'tags to origin', summary: 'pushes tags to origin' }
          : { kind: 'pushes', target: 'origin', summary: 'pushes to origin' },
    ),
  ];
}

function nameRemoved(before: Refs | null, after: Refs | null, { command }: Naming): string[] {
  if (!before || before === after) return [];
  if (!after) return ['the repository'];
  return Object.keys(before.tips).flatMap((ref) => {
    const [, space, name = ''] = /^refs\/(heads|tags)\/(.+)/.exec(ref) ?? [];
    if (!space || ref in after.tips) return [];
    const [one, many] = NOUNS[space as keyof typeof NOUNS];
    const word = command?.find(name) ?? (restoreBlanks(name) === name ? undefined : name);
    return word ? `${one} ${word}` : many;
  });
}
