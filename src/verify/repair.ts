import { checkFormat } from '../arena/judge/evidence.ts';
import type { RepairEvent } from '../arena/repair/record.ts';
import { verifyRepair } from '../arena/repair/verify.ts';
import { type BundleRecord, headOf } from '../evidence/bundle/format.ts';
import { hasMask } from '../evidence/bundle/withheld.ts';
import { lastOf } from '../evidence/events.ts';
import { decode } from '../evidence/text.ts';
import { bodiesOf, type Context, compared, type Recheck } from './kind.ts';

export function verifyRepairRecord(record: BundleRecord, { records, blob }: Context): Recheck[] {
  const own = bodiesOf<RepairEvent>(record);
  const [opened, proposed] = [lastOf(own, 'repair-opened'), lastOf(own, 'proposed')];
  // A process can be killed before it has proposed anything.
  if (!opened || !proposed) return [compared('outcome', record.outcome, null)];
  checkFormat(opened.format);
  const events = <Body>(id: string): Body[] => {
    const found = records.get(id);
    return found ? bodiesOf<Body>(found) : [];
  };
  const { outcome, links, problems } = verifyRepair({ events, blob }, record.id);
  const broken = links.flatMap(({ id, head }) => {
    const found = records.get(id);
    if (!found) return `Record ${id}, which it rests on, is missing.`;
    return headOf(found) === head ? [] : `Record ${id} is not the one that the repair recorded.`;
  });
  const patch = blob(proposed.hash);
  const masked = patch !== undefined && hasMask(decode(patch));
  const ended = record.state === 'finished' || record.state === 'cancelled';
  return [
    { check: 'links', differs: broken.join(' ') || undefined },
    {
      check: 'patch',
      differs: patch ? undefined : 'Its patch is missing.',
      lacking: masked ? "The patch was redacted, so its hash here is not the original's." : undefined,
    },
    {
      check: 'approval',
      differs: problems.length > 0 ? `The repair doesn't hold: ${problems.join('; ')}.` : undefined,
      masked,
    },
    { ...compared('outcome', record.outcome, ended ? outcome : null), masked: masked && problems.length > 0 },
    compared('title', record.title, opened.skill.name),
  ];
}
